#include "collector/real.h"

#include <errno.h>

TlReal tl_real;

#define FIND(name) tl_real.name = dlsym(RTLD_NEXT, #name);
#define FIND_BOTH(name)                                                                            \
  tl_real.name = dlvsym(RTLD_NEXT, #name, "GLIBC_2.3.2");                                          \
  tl_real.old_##name = dlvsym(RTLD_NEXT, #name, "GLIBC_2.2.5");

void tl_real_resolve(void) {
  int saved_errno = errno;
  TL_REAL_FUNCTIONS(FIND)
#ifdef __x86_64__
  TL_CONDITION_FUNCTIONS(FIND_BOTH)
#else
  TL_CONDITION_FUNCTIONS(FIND)
#endif
  errno = saved_errno;
}
