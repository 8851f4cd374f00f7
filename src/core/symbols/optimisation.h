/* Tells from a unit's DWARF whether the compiler optimised it. */
#pragma once

#include <elfutils/libdw.h>

/* 1 if it did, -1 if it did not, and 0 if there is no telling. Not for a skeleton unit. */
int tl_optimisation_judge(Dwarf_Die *unit);
