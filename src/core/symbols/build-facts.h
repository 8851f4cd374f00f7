/* How the ELF file at a path was built. Each answer takes about a millisecond, and none reaches the
 * network. */
#pragma once

#include "core/model/terms.h"

TlSymbolStatus tl_build_facts_symbols(const char *path);
/* True only where the debug information says so. */
bool tl_build_facts_unoptimised(const char *path);
bool tl_build_facts_thread_sanitizer(const char *path);
bool tl_build_facts_static_openmp(const char *path);
/* The N of the newest GLIBC_2.N that it needs or, if it is glibc, provides; 0 if none. */
unsigned tl_build_facts_glibc(const char *path);
