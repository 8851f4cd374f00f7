program hello; print *, this_image(); end program
