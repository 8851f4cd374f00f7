/* System calls made directly: they leave errno alone, are no cancellation points, and pass no other
 * interposer. Each returns a negative error number on failure. */
#pragma once

#include <sys/syscall.h>

static inline long tl_kernel_call(long number, long a, long b, long c, long d, long e, long f) {
#if defined(__x86_64__)
  register long r10 __asm__("r10") = d, r8 __asm__("r8") = e, r9 __asm__("r9") = f;
  __asm__ volatile("syscall"
                   : "+a"(number)
                   : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
                   : "rcx", "r11", "memory");
  return number;
#elif defined(__aarch64__)
  register long x8 __asm__("x8") = number, x0 __asm__("x0") = a, x1 __asm__("x1") = b,
                   x2 __asm__("x2") = c, x3 __asm__("x3") = d, x4 __asm__("x4") = e,
                   x5 __asm__("x5") = f;
  __asm__ volatile("svc 0"
                   : "+r"(x0)
                   : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5)
                   : "memory");
  return x0;
#else
#error "The collector supports x86-64 and AArch64."
#endif
}

#define TL_KERNEL_(name, a, b, c, d, e, f, ...)                                                    \
  tl_kernel_call(SYS_##name, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f))
#define TL_KERNEL(...) TL_KERNEL_(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0)
