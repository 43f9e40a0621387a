! Solves a general, a positive definite and a least-squares system, and a symmetric eigenproblem.
subroutine step() bind(c)
  use iso_c_binding
  implicit none
  include 'driver.inc'
  integer, parameter :: n = 230, small = 110, sides = 20, room = 64 * n
  real(c_double), save :: a(n, n), b(n, sides), values(small), work(room)
  integer :: pivots(n), info, i

  call fill()
  call dgesv(n, sides, a, n, pivots, b, n, info)
  call finish('dgesv')

  call fill()
  do i = 1, n
    a(i, i) = a(i, i) + n
  end do
  call dposv('U', n, sides, a, n, b, n, info)
  call finish('dposv')

  call fill()
  call dgels('N', n, 170, sides, a, n, b, n, work, room, info)
  call finish('dgels')

  call fill()
  call dsyev('V', 'L', small, a, n, values, work, room, info)
  call output(values, c_sizeof(values))
  call finish('dsyev')

contains
  subroutine fill()
    call random_doubles(a, size(a, kind=c_size_t))
    call random_doubles(b, size(b, kind=c_size_t))
  end subroutine

  subroutine finish(routine)
    character(*), intent(in) :: routine
    call require(merge(1, 0, info == 0), routine // c_null_char)
    call output(a, c_sizeof(a))
    call output(b, c_sizeof(b))
  end subroutine
end subroutine
