/* A run's time, added up in a tree of rows. Any thread may make one. */
#pragma once

#include "core/analysis/profile/place.h"
#include "core/analysis/profile/query.h"

#include <gio/gio.h>

/* The waits on a row's object, of its thread or begun at its line, on the path or off it. A wait
 * that crosses an edge of the range is cut in the total only. */
typedef struct {
  uint64_t count;
  TlTime total;
  TlTime median; /* these two are -1 if unknown; see docs/report.md for their precision */
  TlTime p99;
  TlPlace longest;
} TlWaitTotals;

typedef struct TlProfileRow TlProfileRow;
struct TlProfileRow {
  TlGrouping grouping;
  TlKey key;
  TlProfileRow *parent;
  GPtrArray *children; /* TlProfileRow, weightiest first, adding up to this row; or NULL */
  TlStackId stack;     /* one of its stacks, if it or an ancestor is a line, function or module */

  TlTime time;
  TlTime states[TL_N_STATES];
  TlTime parts[TL_N_CLASSES][TL_N_CATEGORIES]; /* these two only for the critical path */
  TlPlace longest_stretch;
  TlWaitTotals waits;
};

typedef struct {
  TlRun *run;
  TlProfileQuery *query;
  TlProfileRow *total; /* the root; its children are the primary groups */
  bool has_waits;      /* false where concurrency or category is involved: a wait has neither */
} TlProfile;

/* NULL if cancelled. */
TlProfile *tl_profile_new(TlRun *run, const TlProfileQuery *query, GCancellable *cancellable);
TlProfile *tl_profile_ref(TlProfile *profile);
void tl_profile_unref(TlProfile *profile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlProfile, tl_profile_unref)

/* A translated sentence for a profile that has no time. */
const char *tl_profile_why_empty(const TlProfile *profile);

/* As bars and tables list them: what can be cured comes first. */
extern const TlCategory tl_profile_category_order[TL_N_CATEGORIES];

/* As tl_group_note(), and for a concurrency level its class. */
char *tl_profile_row_note(const TlProfile *profile, const TlProfileRow *row);
TlTime tl_profile_row_category(const TlProfileRow *row, TlCategory category);
TlTime tl_profile_row_class(const TlProfileRow *row, TlConcurrencyClass concurrency);
/* Narrows filters to the row's time, which takes its ancestors' groups as well as its own. */
void tl_profile_row_narrow(const TlProfileRow *row, GArray *filters);
/* The class of a row of a concurrency level: the one it had longest, if the processors changed. */
TlConcurrencyClass tl_profile_level_class(const TlProfile *profile, const TlProfileRow *row);
