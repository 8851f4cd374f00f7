/* Turns the linker's names for C, C++, Rust and Fortran into the ones that the user wrote. Each
 * function returns a new string. */
#pragma once

#include <glib.h>

/* Qualified, without parameters, template arguments or the suffix of a compiler's clone. */
char *tl_demangle_name(const char *symbol);
/* With all that the symbol says. */
char *tl_demangle_full_name(const char *symbol);
/* Takes parameters and template arguments out of a name that is already readable. */
char *tl_demangle_shorten(const char *name);
