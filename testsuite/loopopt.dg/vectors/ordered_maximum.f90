! Fortran's MAX is an operation of its own even where there may be NaNs, which make it depend on the
! order of its terms.
! { dg-options "-O2 -march=x86-64-v3 +no-restructure-heuristics +no-distribute +no-extremum" }
! { dg-option-sets "" "-ffinite-math-only -fno-signed-zeros" }
! { dg-if -ffinite-math-only dg-loop 12 applied widen }
! { dg-if !-ffinite-math-only dg-loop 12 applied !widen }
real function greatest(n, x)
  implicit none
  integer :: n, i
  real :: x(n)
  greatest = 0
  do i = 1, n
    greatest = max(greatest, x(i) / 3)
  end do
end function
