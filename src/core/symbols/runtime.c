/* The lists behind TlFrame.runtime. */
#include "core/symbols/runtime.h"

#include <glib.h>

/* A file's name up to its first dot or dash, which leaves out versions and the hashes that Python
 * wheels and Rust add. */
static const char *const libraries[] = {
    "ld",          "libc",       "libm",      "libdl",        "librt",       "libpthread",
    "libgcc_s",    "libatomic",  "libstdc++", "libc++",       "libc++abi",   "libunwind",
    "libgfortran", "libstd",     "libgomp",   "libomp",       "libomp5",     "libiomp5",
    "libtbb",      "libtbb12",   "libmpi",    "libmpich",     "libmpifort",  "libmpichfort",
    "libpmix",     "libasan",    "libtsan",   "liblsan",      "libubsan",    "libhwasan",
    "libclang_rt", "libtbbbind", "libarcher", "libtbbmalloc", "libtautline", "libglib",
    NULL,
};

static const char *const library_prefixes[] = {
    "libmpi_",         "libopen-pal", "libopen-rte", "libcaf_", "mca_",
    "libboost_thread", "linux-vdso",  "libabsl_",    NULL,
};

static const char *const source_parts[] = {
    /* C, C++ and Fortran */
    "/usr/include/", "/usr/local/include/", "/include/c++/", "/lib/gcc/", "/lib/clang/",
    "/include/tbb/", "/include/oneapi/", "/libstdc++-v3/", "/libsanitizer/", "/compiler-rt/",
    "/libgcc/", "/libgomp/", "/libgfortran/", "sysdeps/unix/sysv/linux/", "/nptl/",
    "/absl/synchronization/", "/runtime-libraries/mpi/", "/src/mpi/mpi_caf.c",
    /* Rust */
    "library/std/src/", "library/core/src/", "library/alloc/src/", "/rust/deps/", "/parking_lot-",
    "/parking_lot_core-", "/lock_api-", "/rayon-core-", "/crossbeam-", NULL};

static const char *const name_prefixes[] = {
    "std::",        "__gnu_cxx::",
    "__gthread_",   "__cxa_",
    "__libc_",      "__libcpp_",
    "tbb::",        "core::ops::",
    "core::ptr::",  "core::sync::",
    "core::cell::", "alloc::boxed::",
    "__rust",       "__interceptor_",
    "__asan",       "__tsan",
    "__sanitizer",  "_gfortran_",
    "__kmp",        "GOMP_",
    "gomp_",        "absl::",
    "__lll_",       "__pthread_",
    "___pthread_",  "pthread_",
    "__futex_",     "__GI_",
    "_IO_",         "__clock_nanosleep",
    "__nanosleep",  NULL,
};

static const char *const names[] = {"_start", "execute_native_thread_routine", "start_thread",
                                    "clone3", "clone", "clock_nanosleep", "nanosleep", "usleep",
                                    /* OpenCoarrays, which is linked statically */
                                    "mutex_lock", "mutex_unlock", "sync_images_internal",
                                    "finalize_internal", "terminate_internal", "internal_co_reduce",
                                    NULL};

static bool starts_with_any(const char *text, const char *const *prefixes) {
  for (; *prefixes; prefixes++)
    if (g_str_has_prefix(text, *prefixes))
      return true;
  return false;
}

bool tl_runtime_owns_module(const char *path) {
  if (!path)
    return false;
  g_autofree char *name = g_path_get_basename(path);
  if (!strstr(name, ".so"))
    return false;
  g_autofree char *stem = g_strndup(name, strcspn(name, ".-"));
  return g_strv_contains(libraries, stem) || starts_with_any(name, library_prefixes);
}

bool tl_runtime_owns_source(const char *path) {
  if (!path)
    return false;
  for (const char *const *part = source_parts; *part; part++)
    if (strstr(path, *part))
      return true;
  return false;
}

bool tl_runtime_owns_name(const char *qualified_name) {
  return qualified_name &&
         (starts_with_any(qualified_name, name_prefixes) || g_strv_contains(names, qualified_name));
}
