/* Quotas in written cgroup trees. */
#include "core/record/processors.h"

#include <glib.h>

#define UNIFIED "30 24 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw\n"

static void put(const char *name, const char *text) {
  g_autofree char *path = g_build_filename(g_get_user_cache_dir(), name, NULL);
  g_autofree char *folder = g_path_get_dirname(path);
  g_mkdir_with_parents(folder, 0700);
  g_assert_true(g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
}

static uint32_t quota(void) {
  return tl_processors_in_quota(g_get_user_cache_dir());
}

static void test_version_2(void) {
  g_assert_cmpuint(quota(), ==, 0);
  put("proc/self/mountinfo", UNIFIED);
  put("proc/self/cgroup", "0::/jobs/mine\n");
  put("sys/fs/cgroup/jobs/mine/cpu.max", "max 100000\n");
  g_assert_cmpuint(quota(), ==, 0);
  put("sys/fs/cgroup/jobs/mine/cpu.max", "400000 100000\n");
  g_assert_cmpuint(quota(), ==, 4);
  put("sys/fs/cgroup/jobs/cpu.max", "125000 50000\n");
  g_assert_cmpuint(quota(), ==, 3);
}

static void test_version_1_in_a_container(void) {
  put("proc/self/mountinfo",
      UNIFIED "35 30 0:31 /box /sys/cpuset ro - cgroup cgroup rw,cpuset\n"
              "36 30 0:32 /box /sys/c\\040pu ro - cgroup cgroup rw,cpu,cpuacct\n");
  put("proc/self/cgroup", "5:cpuset:/box/other\n4:cpu,cpuacct:/box/mine\n0::/\n");
  put("sys/c pu/mine/cpu.cfs_period_us", "100000\n");
  put("sys/c pu/mine/cpu.cfs_quota_us", "-1\n");
  g_assert_cmpuint(quota(), ==, 0);
  put("sys/c pu/mine/cpu.cfs_quota_us", "150000\n");
  g_assert_cmpuint(quota(), ==, 2);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func("/processors/version-2", test_version_2);
  g_test_add_func("/processors/version-1-in-a-container", test_version_1_in_a_container);
  return g_test_run();
}
