/* How a run's stream of tallies is laid out. This is stored in results.
 *
 * The run is cut into epochs with about as many events each, so that a range only scans events at
 * its edges. Several epochs make a longer period, and all of those the whole run. Each period is
 * added up in several tables, since one with every detail can be as long as the events themselves;
 * a table is kept only if it is much shorter.
 *
 * The stream is in order of slot. Slot 1 has a record for each period, after those within it, whose
 * longest_start and longest are the period's. In format 1 it has one record instead, whose count is
 * the number of epochs of equal length. Then each period has a slot for each table.
 */
#pragma once

#include "core/analysis/profile/scan.h"

#define TL_PERIODS_SLOT 1
#define TL_MOST_EPOCHS 1024
#define TL_MOST_TALLIES 500000 /* in a stored table, or in one by length: bounds memory */
/* A table is worth keeping if it stands for this many events a tally. */
#define TL_EVENTS_IN_A_TALLY 8

typedef struct {
  TlScope scope;
  TlDetail detail;
} TlTallyPlan;

/* Only append. */
static const TlTallyPlan tl_tally_plans[] = {
    {TL_SCOPE_PATH, TL_DETAIL_SITE | TL_DETAIL_LEVEL},
    {TL_SCOPE_PATH, TL_DETAIL_THREAD | TL_DETAIL_LEVEL},
    {TL_SCOPE_PATH, TL_DETAIL_SITE | TL_DETAIL_PAIR},
    {TL_SCOPE_PATH, TL_DETAIL_THREAD | TL_DETAIL_SITE | TL_DETAIL_LEVEL},
    {TL_SCOPE_THREADS, TL_DETAIL_SITE | TL_DETAIL_LENGTH},
    {TL_SCOPE_THREADS, TL_DETAIL_THREAD | TL_DETAIL_LENGTH},
    {TL_SCOPE_THREADS, TL_DETAIL_THREAD | TL_DETAIL_SITE | TL_DETAIL_LENGTH},
    {TL_SCOPE_THREADS, TL_DETAIL_SITE},
    {TL_SCOPE_THREADS, TL_DETAIL_THREAD},
    {TL_SCOPE_PATH, TL_DETAIL_THREAD},
};
#define TL_N_TALLY_PLANS G_N_ELEMENTS(tl_tally_plans)

static inline int64_t tl_tally_slot(size_t period, size_t table) {
  return (int64_t)(TL_PERIODS_SLOT + 1 + period * 16 + table);
}
