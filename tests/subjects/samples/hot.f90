! Each image spends most of its time in one loop.
module mill
contains
  subroutine grind(total)
    integer, volatile :: total
    integer :: i
    do i = 1, 1500000000; total = ieor(total, i); end do ! HOT LINE
  end subroutine
end module

program hot
  use mill
  integer :: total = 0
  call grind(total)
  sync all
end program
