/* The parts of a look-up that need no file: demangling, the lists of runtimes, address ranges. */
#include "core/symbols/demangle.h"
#include "core/symbols/range-index.h"
#include "core/symbols/runtime.h"

static void test_names(void) {
  static const char *const cases[][2] = {
      {"worker", "worker"},
      {"worker.constprop.0.isra.0", "worker"},
      {"worker.cold", "worker"},
      {"main._omp_fn.0", "main"},
      {"pthread_cond_wait@@GLIBC_2.3.2", "pthread_cond_wait"},
      {"__clouds_MOD_drift._omp_fn.1", "clouds::drift"},
      {"_ZN4Pool3runEi.part.0", "Pool::run"},
      {"_ZN4PoolD2Ev", "Pool::~Pool"},
      {"_ZNK4Pool4nameB5cxx11Ev", "Pool::name"},
      {"_ZN12_GLOBAL__N_15auditEi", "audit"},
      {"_Z4pushIiEvT_", "push"},
      {"_ZN5QueueISt4pairIilEElsERKS1_", "Queue::operator<<"},
      {"_ZltIiEbR1AT_", "operator<"},
      {"_ZeqIiEbR1AT_", "operator=="},
      {"_ZN1AptEv", "A::operator->"},
      {"_ZN1AclEv", "A::operator()"},
      {"_ZZNK1A1fEvENKUliE0_clEi", "A::f::{lambda#2}"},
      {"_ZZ4mainENK3$_0clEv", "main::{lambda#0}"},
      {"_ZN4mill14Wheel$LT$T$GT$4turn17h0123456789abcdefE", "mill::Wheel::turn"},
      {"_ZN53_$LT$mill..Wheel$u20$as$u20$core..ops..drop..Drop$GT$4drop17h0123456789abcdefE",
       "mill::Wheel::drop"},
      {"_RNvMCs1_4millNtB2_5Wheel4turn", "mill::Wheel::turn"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *name = tl_demangle_name(cases[i][0]);
    g_assert_cmpstr(name, ==, cases[i][1]);
  }
  g_autofree char *full = tl_demangle_full_name("_ZN5QueueIiE3popERKi");
  g_assert_cmpstr(full, ==, "Queue<int>::pop(int const&)");
}

static void test_runtimes(void) {
  g_assert_true(tl_runtime_owns_module("/lib/libc.so.6"));
  g_assert_true(tl_runtime_owns_module("/wheel.libs/libgomp-a34b3233.so.1.0.0"));
  g_assert_true(tl_runtime_owns_module("/opt/lib/libtautline-collector.so"));
  g_assert_false(tl_runtime_owns_module("/lib/libcairo.so.2"));
  g_assert_false(tl_runtime_owns_module("/usr/bin/ld.gold"));
  g_assert_true(tl_runtime_owns_source("/usr/lib/llvm-14/include/c++/v1/mutex"));
  g_assert_false(tl_runtime_owns_source("/home/ada/include/queue.h"));
}

static void test_ranges_match_a_linear_search(void) {
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  g_autoptr(GArray) index = tl_range_index_new();
  for (uint32_t i = 0; i < 200; i++) {
    uint64_t start = (uint64_t)g_rand_int_range(random, 10, 2000);
    tl_range_index_add(index, start, start + (uint64_t)g_rand_int_range(random, 0, 30), i, i);
  }
  tl_range_index_sort(index);
  for (uint64_t address = 0; address < 2100; address++) {
    const TlAddressRange *expected = NULL;
    for (unsigned i = 0; i < index->len; i++) {
      const TlAddressRange *range = &g_array_index(index, TlAddressRange, i);
      if (range->start <= address && address < range->end)
        expected = range;
    }
    g_assert_true(tl_range_index_find(index, address) == expected);
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/symbols/names", test_names);
  g_test_add_func("/symbols/runtimes", test_runtimes);
  g_test_add_func("/symbols/ranges", test_ranges_match_a_linear_search);
  return g_test_run();
}
