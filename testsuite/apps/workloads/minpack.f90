! Fits a model by Levenberg-Marquardt, and solves a nonlinear system by Powell's hybrid method.
module problem
  use iso_c_binding
  implicit none
  integer, parameter :: rows = 300, unknowns = 130
  real(c_double) :: a(rows, unknowns), b(rows)

contains
  ! The residuals are A x + x**3 - b, where only the first n have the cube.
  subroutine fit(m, n, x, residuals, jacobian, leading, wanted)
    integer :: m, n, leading, wanted, i
    real(c_double) :: x(n), residuals(m), jacobian(leading, n)
    if (wanted == 1) then
      residuals = matmul(a(:m, :), x) - b(:m)
      residuals(:n) = residuals(:n) + x**3
    else
      jacobian(:m, :) = a(:m, :)
      do i = 1, n
        jacobian(i, i) = jacobian(i, i) + 3 * x(i)**2
      end do
    end if
  end subroutine

  subroutine equations(n, x, residuals, jacobian, leading, wanted)
    integer :: n, leading, wanted
    real(c_double) :: x(n), residuals(n), jacobian(leading, n)
    call fit(n, n, x, residuals, jacobian, leading, wanted)
  end subroutine
end module

subroutine step() bind(c)
  use problem
  implicit none
  include 'driver.inc'
  integer, parameter :: room = unknowns * (unknowns + 13) / 2 + rows
  real(c_double), save :: x(unknowns), residuals(rows), jacobian(rows, unknowns), work(room)
  integer :: pivots(unknowns), info, i

  call random_doubles(a, size(a, kind=c_size_t))
  call random_doubles(b, size(b, kind=c_size_t))
  do i = 1, unknowns
    a(i, i) = a(i, i) + 20
  end do

  x = 1
  call lmder1(fit, rows, unknowns, x, residuals, jacobian, rows, 1d-8, info, pivots, work, room)
  call require(merge(1, 0, info >= 1 .and. info <= 4), 'lmder1' // c_null_char)
  call output(x, c_sizeof(x))

  x = 1
  call hybrj1(equations, unknowns, x, residuals, jacobian, rows, 1d-8, info, work, room)
  call require(merge(1, 0, info == 1), 'hybrj1' // c_null_char)
  call output(x, c_sizeof(x))
end subroutine
