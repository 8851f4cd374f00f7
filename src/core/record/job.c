#include "core/record/job.h"

#include <glib.h>

static int32_t read_first(const char *const *names, int32_t otherwise) {
  guint64 number;
  for (; *names; names++)
    if (g_getenv(*names) &&
        g_ascii_string_to_unsigned(g_getenv(*names), 10, 0, INT32_MAX, &number, NULL))
      return (int32_t)number;
  return otherwise;
}

uint32_t tl_job_size(void) {
  return (uint32_t)read_first(
      (const char *[]){"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS", NULL}, 0);
}

int32_t tl_job_rank(void) {
  /* A batch script has SLURM_PROCID too, but no step. */
  int32_t rank = read_first((const char *[]){"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK",
                                             tl_job_size() ? "SLURM_PROCID" : NULL, NULL},
                            -1);
  return tl_job_size() == 1 ? -1 : rank;
}

char *tl_job_result_name(const char *path) {
  const char *ending =
      g_str_has_suffix(path, ".tautline") ? strrchr(path, '.') : strchr(path, '\0');
  return tl_job_rank() < 0
             ? g_strdup(path)
             : g_strdup_printf("%.*s.rank%d%s", (int)(ending - path), path, tl_job_rank(), ending);
}
