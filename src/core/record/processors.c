/* How many processors a program that this process starts may use. */
#include "core/record/processors.h"

#include <glib.h>
#include <sched.h>
#include <stdbool.h>

/* The most that Linux can be built for. */
#define MOST_PROCESSORS 8192

uint32_t tl_processors_in_affinity(void) {
  cpu_set_t mask[MOST_PROCESSORS / CPU_SETSIZE];
  if (sched_getaffinity(0, sizeof mask, mask) != 0)
    return g_get_num_processors();
  return (uint32_t)CPU_COUNT_S(sizeof mask, mask);
}

static char **read_parts(const char *folder, const char *name, const char *separator) {
  g_autofree char *path = g_build_filename(folder, name, NULL);
  g_autofree char *text = NULL;
  return g_strsplit(g_file_get_contents(path, &text, NULL, NULL) ? text : "", separator, -1);
}

static int64_t read_number(const char *folder, const char *name, unsigned place) {
  g_auto(GStrv) words = read_parts(folder, name, " ");
  return place < g_strv_length(words) ? g_ascii_strtoll(words[place], NULL, 10) : 0;
}

static uint32_t quota_of(const char *folder, bool unified) {
  int64_t quota = read_number(folder, unified ? "cpu.max" : "cpu.cfs_quota_us", 0);
  if (quota <= 0)
    return UINT32_MAX;
  int64_t period = read_number(folder, unified ? "cpu.max" : "cpu.cfs_period_us", unified);
  return period > 0 ? (uint32_t)MIN((quota - 1) / period + 1, MOST_PROCESSORS) : UINT32_MAX;
}

static bool lists_cpu(const char *controllers) {
  g_auto(GStrv) names = g_strsplit(controllers, ",", -1);
  return g_strv_contains((const char *const *)names, "cpu");
}

/* This process's group in one hierarchy, from lines such as "3:cpu,cpuacct:/batch" and "0::/". */
static char *own_group(const char *root, bool unified) {
  g_auto(GStrv) lines = read_parts(root, "proc/self/cgroup", "\n");
  for (char **line = lines; *line; line++) {
    g_auto(GStrv) fields = g_strsplit(*line, ":", 3);
    if (g_strv_length(fields) == 3 && (unified ? !*fields[1] : lists_cpu(fields[1])))
      return g_strdup(fields[2]);
  }
  return NULL;
}

/* A container's mount shows the hierarchy from some group down, which is its top. */
static uint32_t quota_in_mount(const char *root, const char *top, const char *mount, bool unified) {
  g_autofree char *group = own_group(root, unified);
  if (!group || !g_str_has_prefix(group, top))
    return UINT32_MAX;
  g_auto(GStrv) steps = g_strsplit(group + strlen(top), "/", -1);
  g_autoptr(GString) folder = g_string_new(root);
  g_string_append(folder, mount);
  uint32_t lowest = quota_of(folder->str, unified);
  for (char **step = steps; *step; step++) {
    g_string_append_printf(folder, "/%s", *step);
    uint32_t quota = quota_of(folder->str, unified);
    lowest = MIN(lowest, quota);
  }
  return lowest;
}

uint32_t tl_processors_in_quota(const char *root) {
  enum {
    TOP = 3,
    MOUNT = 4,
    FIXED_FIELDS = 10
  };
  uint32_t lowest = UINT32_MAX;
  g_auto(GStrv) mounts = read_parts(root, "proc/self/mountinfo", "\n");
  for (char **line = mounts; *line; line++) {
    bool unified = strstr(*line, " - cgroup2 ");
    if (!unified && !(strstr(*line, " - cgroup ") && lists_cpu(strrchr(*line, ' ') + 1)))
      continue;
    g_auto(GStrv) fields = g_strsplit(*line, " ", -1);
    if (g_strv_length(fields) < FIXED_FIELDS)
      continue;
    g_autofree char *top = g_strcompress(fields[TOP]);
    g_autofree char *mount = g_strcompress(fields[MOUNT]);
    uint32_t quota = quota_in_mount(root, top, mount, unified);
    lowest = MIN(lowest, quota);
  }
  return lowest == UINT32_MAX ? 0 : lowest;
}
