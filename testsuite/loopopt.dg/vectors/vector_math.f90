! gfortran calls the C library's vector exp even without -ffast-math, and that rounds differently
! from the scalar one.  A loop in which it may do so is left to GCC; the loops beside it are not.
! { dg-do compare }
! { dg-options "-fno-inline" }
! { dg-option-sets "-O2" "-O3" "-O3 -march=x86-64-v3" "-O3 +no-restructure-heuristics" }
! { dg-if -O3 dg-scan *.s {_ZGV\w+_exp} }
subroutine layer(n, x, weights, activated, y)
  implicit none
  integer, intent(in) :: n
  real(8), intent(in) :: x(n, n), weights(n, n)
  real(8), intent(inout) :: activated(n, n), y(n, n)
  integer :: i, j, k
  do j = 1, n ! { dg-if -O3 dg-loop reason vector-math }
    do i = 1, n
      activated(i, j) = exp(x(i, j))
    end do
    do i = 1, n ! { dg-loop applied interchange }
      do k = 1, n
        y(i, j) = y(i, j) + weights(i, k) * activated(k, j)
      end do
    end do
  end do
end subroutine

program main
  implicit none
  integer, parameter :: n = 67
  real(8), save :: x(n, n), weights(n, n), activated(n, n), y(n, n)
  integer :: i
  x = reshape([(mod(i * 389, 997) / 331d0, i = 1, n * n)], [n, n])
  weights = 1 / (1 + x)
  y = 0
  call layer(n, x, weights, activated, y)
  print '(8z17)', activated, y
end program
