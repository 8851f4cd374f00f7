! The regions of planted.c, in Fortran.
module steps
  use omp_lib
  use iso_c_binding
  implicit none
  interface
    subroutine usleep(microseconds) bind(c)
      import
      integer(c_int), value :: microseconds
    end subroutine
  end interface
contains
  subroutine run_all() bind(c)
    integer :: i
    integer(omp_lock_kind), save :: guard
    !$omp parallel do schedule(dynamic) num_threads(2) ! IMBALANCE
    do i = 0, 1
      call usleep(50000 + 100000 * i)
    end do
    call usleep(100000)
    !$omp parallel num_threads(2) ! MEETING
    call usleep(10000 + 100000 * omp_get_thread_num())
    !$omp barrier ! BARRIER
    call usleep(10000)
    !$omp end parallel
    !$omp parallel num_threads(2) ! EXCLUSIVE
    !$omp critical(books) ! CRITICAL
    call usleep(150000)
    !$omp end critical(books)
    call usleep(1000)
    !$omp end parallel
    call omp_init_lock(guard)
    !$omp parallel num_threads(2) ! LOCKED
    call omp_set_lock(guard) ! SET LOCK
    call usleep(100000)
    call omp_unset_lock(guard)
    call usleep(1000)
    !$omp end parallel
  end subroutine
end module

program planted
  use steps
  call run_all()
end program
