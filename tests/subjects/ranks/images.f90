! Image 1 waits 100 ms for image 2, in each way in turn.
module phases
  use iso_c_binding
  use iso_fortran_env
  implicit none
  interface
    subroutine usleep(microseconds) bind(c)
      import
      integer(c_int), value :: microseconds
    end subroutine
  end interface
contains
  subroutine lag()
    if (this_image() == 2) call usleep(100000)
  end subroutine
  subroutine meet()
    call lag()
    sync all ! SYNC ALL
    call usleep(10)
  end subroutine
end module

program images
  use phases
  type(lock_type) :: guard[*]
  type(event_type) :: ready[*]
  integer :: total
  call meet()
  call lag()
  sync images (3 - this_image()) ! SYNC IMAGES
  total = this_image()
  call lag()
  call co_sum(total) ! CO SUM
  call lag()
  if (this_image() == 2) then
    event post (ready[1])
  else
    event wait (ready) ! EVENT WAIT
  end if
  if (this_image() == 2) lock (guard[1])
  sync all
  if (this_image() == 1) lock (guard[1]) ! LOCK
  call lag()
  unlock (guard[1])
  if (this_image() == 1) print *, total
end program
