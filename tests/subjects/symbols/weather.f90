! Waits in a module procedure, in a contained one, and in the program's OpenMP region.
module clouds
  use iso_c_binding
  implicit none
  interface
    subroutine usleep(microseconds) bind(c)
      import
      integer(c_int), value :: microseconds
    end subroutine
  end interface
contains
  subroutine drift()
    call usleep(1000) ! MODULE WAIT
    print *, 'drifted'
  end subroutine
end module

program weather
  use clouds
  implicit none
  call drift()
  call rain()
  !$omp parallel num_threads(1)
  call usleep(1000) ! REGION WAIT
  print *, 'cleared'
  !$omp end parallel
contains
  subroutine rain()
    call usleep(1000) ! CONTAINED WAIT
    print *, 'rained'
  end subroutine
end program
