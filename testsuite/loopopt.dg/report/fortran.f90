! { dg-options "-O2 +report" }
subroutine running(a, n)
  integer :: n, i, a(n)
  do i = 2, n ! { dg-loop vectorized no }
    a(i) = a(i - 1) * 3 + a(i) ! { dg-note {\[recurrence\]} }
  end do
end subroutine
