#include "config.h"

#include "core/report/openmp-sheets.h"

#include "core/model/names.h"

#include <glib/gi18n.h>

/* The categories: those of TlTeamTime, and then these two. */
enum {
  SEQUENTIAL = TL_N_TEAM_TIMES,
  SEQUENTIAL_OVERHEAD,
  N_PARTS
};

// clang-format off
#define PART_COLUMNS \
  {"parallel_ns", _("Parallel")}, {"synchronized_ns", _("Synchronized")}, {"locks_ns", _("Locks")}, \
  {"barriers_ns", _("Barriers")}, {"imbalance_ns", _("Imbalance")}, \
  {"parallel_overhead_ns", _("Parallel overhead")}, {"sequential_ns", _("Sequential")}, \
  {"sequential_overhead_ns", _("Sequential overhead")}, {NULL}
// clang-format on

static TlSheet *start(const char *title, const TlColumn *columns) {
  TlSheet *sheet = tl_sheet_new(title, columns);
  sheet->n_parts = N_PARTS;
  sheet->first_part = sheet->columns->len - N_PARTS;
  return sheet;
}

static void add_row(TlSheet *sheet, const TlCell *first, const TlTime *parts, TlSheetLink link) {
  TlCell cells[8 + N_PARTS];
  memcpy(cells, first, sheet->first_part * sizeof *first);
  for (size_t i = 0; i < N_PARTS; i++)
    cells[sheet->first_part + i] = tl_cell_time(parts[i]);
  tl_sheet_add_row(sheet, cells, link);
}

/* The overhead of a region that only ever has one thread buys nothing parallel. */
static void add_times(TlTime *parts, const TlRegion *region, const TlTime *times) {
  for (unsigned i = 0; i < TL_N_TEAM_TIMES; i++)
    parts[i == TL_TEAM_OVERHEAD && region->threads <= 1 ? SEQUENTIAL_OVERHEAD : i] += times[i];
}

/* N_PARTS for each thread, all 0 for one that was in no team. Outside teams, it is sequential. */
static TlTime *thread_parts(const TlRun *run, uint32_t *n_threads) {
  TlTime *all = g_new0(TlTime, (size_t)run->threads->len * N_PARTS);
  for (guint i = 0; i < run->region_shares->len; i++) {
    const TlRegionShare *share = &g_array_index(run->region_shares, TlRegionShare, i);
    add_times(&all[(size_t)share->thread * N_PARTS], tl_run_region(run, share->region),
              share->times);
  }
  *n_threads = 0;
  for (TlTime *parts = all; parts < all + (size_t)run->threads->len * N_PARTS; parts += N_PARTS) {
    TlTime in_teams = 0;
    for (size_t i = 0; i < N_PARTS; i++)
      in_teams += parts[i];
    parts[SEQUENTIAL] = in_teams ? MAX(run->wall - in_teams, 0) : 0;
    *n_threads += in_teams > 0;
  }
  return all;
}

static char *region_name(const TlRun *run, uint32_t id) {
  TlFrameId frame = tl_run_stack(run, tl_run_region(run, id)->stack)->user_frame;
  return tl_run_location_name(run, frame);
}

static void add_stretches(TlSheet *sheet, const TlRun *run, uint32_t before, uint32_t threads) {
  for (guint i = 0; i < run->serial_stretches->len; i++) {
    const TlSerialStretch *stretch = &g_array_index(run->serial_stretches, TlSerialStretch, i);
    if (stretch->before != before)
      continue;
    g_autofree char *from =
        stretch->after ? region_name(run, stretch->after) : g_strdup(_("the start"));
    g_autofree char *to = before ? region_name(run, before) : g_strdup(_("the end"));
    add_row(sheet,
            (TlCell[]){tl_sheet_text(sheet, g_strdup_printf(_("from %s to %s"), from, to)),
                       tl_cell_text("serial"), tl_cell_integer((int64_t)stretch->calls),
                       tl_cell_time(stretch->elapsed),
                       tl_cell_time(stretch->elapsed - stretch->elapsed / MAX(threads, 1))},
            (TlTime[N_PARTS]){[SEQUENTIAL] = stretch->elapsed * threads},
            (TlSheetLink){tl_run_region(run, before ? before : stretch->after)->stack});
  }
}

TlSheet *tl_openmp_regions_sheet(const TlRun *run) {
  TlSheet *sheet = start(_("Regions"), (TlColumn[]){{"name", _("Region")},
                                                    {"kind", _("Kind")},
                                                    {"calls", _("Calls")},
                                                    {"elapsed_ns", _("Elapsed")},
                                                    {"gain_ns", _("Potential gain")},
                                                    PART_COLUMNS});
  uint32_t threads;
  g_free(thread_parts(run, &threads));
  for (uint32_t id = 1; id <= TL_LAST_ID(run->regions); id++) {
    const TlRegion *region = tl_run_region(run, id);
    TlTime parts[N_PARTS] = {0}, lost = 0;
    add_times(parts, region, region->times);
    for (TlTeamTime on = TL_TEAM_LOCKS; on < TL_N_TEAM_TIMES; on++)
      lost += region->times[on];
    add_stretches(sheet, run, id, threads);
    add_row(sheet,
            (TlCell[]){tl_sheet_text(sheet, region_name(run, id)), tl_cell_text("parallel"),
                       tl_cell_integer((int64_t)region->calls), tl_cell_time(region->elapsed),
                       tl_cell_time(lost / MAX(region->threads, 1))},
            parts, (TlSheetLink){region->stack, region->object});
  }
  add_stretches(sheet, run, 0, threads);
  return sheet;
}

TlSheet *tl_openmp_threads_sheet(const TlRun *run) {
  TlSheet *sheet = start(_("Threads"), (TlColumn[]){{"thread", _("Thread")}, PART_COLUMNS});
  uint32_t threads;
  g_autofree TlTime *all = thread_parts(run, &threads);
  for (TlThreadId id = 1; id <= TL_LAST_ID(run->threads); id++) {
    const TlTime *parts = &all[(size_t)id * N_PARTS];
    if (parts[SEQUENTIAL] || parts[TL_TEAM_PARALLEL])
      add_row(sheet, (TlCell[]){tl_sheet_text(sheet, tl_run_thread_name(run, id))}, parts,
              (TlSheetLink){0});
  }
  return sheet;
}

static uint32_t total_parts(const TlRun *run, TlTime parts[N_PARTS]) {
  uint32_t threads;
  g_autofree TlTime *all = thread_parts(run, &threads);
  for (size_t i = 0; i < (size_t)run->threads->len * N_PARTS; i++)
    parts[i % N_PARTS] += all[i];
  return threads;
}

TlSheet *tl_openmp_runs_sheet(const TlRun *const *runs, const char *const *names, size_t count) {
  TlSheet *sheet = start(_("Runs"), (TlColumn[]){{"run", _("Run")},
                                                 {"threads", _("Threads")},
                                                 {"elapsed_ns", _("Elapsed")},
                                                 {"speedup", _("Speed-up")},
                                                 PART_COLUMNS});
  for (size_t i = 0; i < count; i++) {
    TlTime parts[N_PARTS] = {0};
    uint32_t threads = total_parts(runs[i], parts);
    if (threads)
      add_row(sheet,
              (TlCell[]){tl_sheet_text(sheet, g_strdup(names[i])), tl_cell_integer(threads),
                         tl_cell_time(runs[i]->wall),
                         tl_cell_ratio((double)runs[0]->wall, (double)runs[i]->wall)},
              parts, (TlSheetLink){0});
  }
  return sheet;
}

/* Parallel work divides by the processors. Time outside regions and under locks does not, and what
 * each thread loses stays as it is. */
static double estimate(const TlRun *run, double cpus, bool ideal) {
  double time = (double)run->wall;
  for (uint32_t id = 1; id <= TL_LAST_ID(run->regions); id++) {
    const TlRegion *region = tl_run_region(run, id);
    const TlTime *times = region->times;
    double threads = MAX(region->threads, 1), exclusive = (double)times[TL_TEAM_SYNCHRONIZED];
    double shared = (double)times[TL_TEAM_PARALLEL] / MAX(threads / MAX(run->cpus, 1), 1);
    double busy = MAX((shared + exclusive) / cpus, exclusive);
    /* Waiting that the locks explain is in busy already. */
    double lost = MAX((double)region->elapsed -
                          MAX((shared + exclusive) / MIN(threads, run->cpus), exclusive),
                      0);
    time += busy - (region->nested ? 0 : (double)region->elapsed) +
            (ideal || cpus == 1 || region->nested ? 0 : lost);
  }
  return time;
}

TlSheet *tl_openmp_scaling_sheet(const TlRun *run) {
  TlSheet *sheet = tl_sheet_new(_("Estimated Speed-up"),
                                (TlColumn[]){{"cpus", _("Processors")},
                                             {"speedup", _("As it is")},
                                             {"ideal_speedup", _("Without imbalance and overhead")},
                                             {NULL}});
  double one = estimate(run, 1, true);
  for (int cpus = 1; cpus <= 256 && run->regions->len > 1; cpus *= 2)
    tl_sheet_add_row(sheet,
                     (TlCell[]){tl_cell_integer(cpus),
                                tl_cell_ratio(one, estimate(run, cpus, false)),
                                tl_cell_ratio(one, estimate(run, cpus, true))},
                     (TlSheetLink){0});
  return sheet;
}
