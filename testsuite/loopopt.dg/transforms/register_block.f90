! A product in Fortran's order of subscripts, on sizes that leave rows and columns over.
! { dg-do compare }
subroutine multiply(n, m, l, alpha, a, b, c)
  integer, intent(in) :: n, m, l
  real(8), intent(in) :: alpha, a(n, l), b(l, m)
  real(8), intent(inout) :: c(n, m)
  integer :: i, j, k
  do j = 1, m ! { dg-loop applied "register-block pack" }
    do k = 1, l
      do i = 1, n
        c(i, j) = c(i, j) + alpha * b(k, j) * a(i, k)
      end do
    end do
  end do
end subroutine

program main
  integer, volatile :: n, m, l
  integer :: i, side
  real(8) :: a(20000), b(20000), c(20000)
  do i = 1, size(a)
    a(i) = 1d0 / i
    b(i) = mod(i, 17) - 7.3d0
  end do
  c = 0
  do side = 1, 139, 6
    n = side
    m = 140 - side
    l = side + 1
    call multiply(n, m, l, 0.3d0, a, b, c)
    print *, sum(c * b)
  end do
end program
