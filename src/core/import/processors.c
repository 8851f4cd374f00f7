/* The processors that the target may use: all that any of its living threads may, within the quota.
 * While the application of interest runs, its launchers do not count. */
#include "core/import/importer.h"

static void count(TlImporter *importer, const TlLiveThread *thread, bool add) {
  size_t size = 0, group = thread->counts_as_application;
  const uint8_t *mask = thread->affinity ? g_bytes_get_data(thread->affinity, &size) : NULL;
  for (size_t byte = 0; byte < MIN(size, TL_MOST_CPUS / 8); byte++) {
    for (size_t bit = 0; mask[byte] >> bit; bit++) {
      uint32_t *users = &importer->cpu_users[group][8 * byte + bit];
      if (mask[byte] >> bit & 1 && add)
        importer->cpus[group] += (*users)++ == 0;
      else if (mask[byte] >> bit & 1)
        importer->cpus[group] -= --*users == 0;
    }
  }
}

/* A mask may name processors that the machine lacks, and the kernel ignores those. */
static uint32_t within_limits(const TlImporter *importer, uint32_t cpus) {
  const TlRawBegin *begin = &importer->facts->begin;
  cpus = MIN(MIN(cpus, TL_MOST_CPUS), MAX(begin->cpus, begin->cpus_online));
  return MAX(1, begin->cpu_quota ? MIN(cpus, begin->cpu_quota) : cpus);
}

static uint32_t at_start(const TlImporter *importer) {
  return within_limits(importer, importer->facts->begin.cpus);
}

void tl_import_set_affinity(TlImporter *importer, TlLiveThread *thread, GBytes *mask) {
  count(importer, thread, false);
  g_clear_pointer(&thread->affinity, g_bytes_unref);
  thread->affinity = mask;
  thread->counts_as_application = thread->process->application;
  count(importer, thread, true);

  uint32_t cpus = importer->cpus[1] ? importer->cpus[1] : importer->cpus[0];
  GArray *changes = importer->run->cpu_changes;
  TlCpuChange change = {importer->now, within_limits(importer, cpus)};
  uint32_t before = changes->len ? g_array_index(changes, TlCpuChange, changes->len - 1).cpus
                                 : at_start(importer);
  if (cpus && change.cpus != before)
    g_array_append_val(changes, change);
}

void tl_import_finish_processors(TlImporter *importer) {
  TlRun *run = importer->run;
  run->cpus = at_start(importer);
  if (run->cpu_changes->len == 0)
    return;

  g_array_prepend_vals(run->cpu_changes, &(TlCpuChange){0, run->cpus}, 1);
  const TlCpuChange *changes = (const TlCpuChange *)run->cpu_changes->data;
  TlTime lengths[TL_MOST_CPUS + 1] = {0}, longest = 0;
  for (size_t i = 0; i < run->cpu_changes->len; i++) {
    TlTime *length = &lengths[MIN(changes[i].cpus, TL_MOST_CPUS)];
    *length += (i + 1 < run->cpu_changes->len ? changes[i + 1].time : run->wall) - changes[i].time;
    if (*length > longest) {
      longest = *length;
      run->cpus = changes[i].cpus;
    }
  }
}
