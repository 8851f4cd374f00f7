/* Tells the code of standard libraries and threading runtimes from the user's. Each function
 * accepts NULL, which is not a runtime's. */
#pragma once

#include <stdbool.h>

bool tl_runtime_owns_module(const char *path);
bool tl_runtime_owns_source(const char *path);
/* For code that has no source file, and may have been linked statically. */
bool tl_runtime_owns_name(const char *qualified_name);
