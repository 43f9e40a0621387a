! Fortran's arrays lie column by column; explicit-shape and assumed-shape ones are both lifted.
! { dg-do compare }
! { dg-additional-options "-fno-inline -fno-ipa-cp -Wno-compare-reals" }
module kernels
  implicit none
contains
  subroutine multiply(n, a, b, c)
    integer, intent(in) :: n
    real, intent(in) :: a(n, n), b(n, n)
    real, intent(inout) :: c(n, n)
    integer :: i, j, k
    do i = 1, n ! { dg-loop applied interchange vectorized yes }
      do j = 1, n
        do k = 1, n
          c(i, j) = c(i, j) + a(i, k) * b(k, j)
        end do
      end do
    end do
  end subroutine

  subroutine scan_rows(a)
    real, intent(inout), contiguous :: a(:, :)
    integer :: i, j
    do i = 1, size(a, 1) ! { dg-loop applied interchange vectorized yes }
      do j = 2, size(a, 2)
        a(i, j) = a(i, j - 1) / 2 + a(i, j)
      end do
    end do
  end subroutine

  subroutine scan_section(a)
    real, intent(inout) :: a(:, :)
    integer :: i, j
    do i = 1, size(a, 1)
      do j = 2, size(a, 2)
        a(i, j) = a(i, j - 1) / 2 + a(i, j)
      end do
    end do
  end subroutine
end module

program main
  use kernels
  implicit none
  real, allocatable :: a(:, :), c(:, :)
  integer :: n, i
  do n = 0, 35
    a = reshape([(1 / real(i), i = 1, n * n)], [n, n])
    c = -a
    call multiply(n, a, a, c)
    call scan_rows(c)
    call scan_section(c(n:1:-2, :))
    call scan_section(c(:, n:1:-1))
    print *, n, iparity(transfer(c, [0]))
  end do
end program
