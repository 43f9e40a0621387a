! The part of driver.h that the Fortran workloads use.
interface
  subroutine output(data, size) bind(c)
    import
    real(c_double), intent(in) :: data(*)
    integer(c_size_t), value :: size
  end subroutine
  subroutine require(condition, what) bind(c)
    import
    integer(c_int), value :: condition
    character(kind=c_char), intent(in) :: what(*)
  end subroutine
  subroutine random_doubles(values, count) bind(c)
    import
    real(c_double), intent(out) :: values(*)
    integer(c_size_t), value :: count
  end subroutine
end interface
