/* What the rules that make findings share. */
#pragma once

#include "config.h"

#include "core/analysis/facts.h"
#include "core/analysis/replay/what-if.h"

#include <glib/gi18n.h>

/* As a share of the run: less than this is not worth a finding. */
#define TL_WORTH_FIXING 0.03

typedef struct {
  TlRun *run;
  TlWhatIf *what_if; /* made on first use; never for a run that is too large */
  const TlFacts *facts;
  GPtrArray *scraps;
  bool replayed; /* gains are predictions, and not just bounds */
} TlFinder;

/* These three give text that lasts as long as the finder. */
const char *tl_finder_time(TlFinder *finder, TlTime time);
const char *tl_finder_object(TlFinder *finder, TlObjectId object);
const char *tl_finder_place(TlFinder *finder, TlStackId stack);
const char *tl_finder_keep(TlFinder *finder, char *text);

/* By replay or, where the run is too large for that, bound. */
TlTime tl_finder_gain(TlFinder *finder, TlChange change, TlTime bound);
bool tl_finder_is_worth(const TlFinder *finder, TlTime gain);
/* A sentence on what a gain would mean. */
const char *tl_finder_outcome(TlFinder *finder, TlTime gain);
void tl_finder_add(TlFinder *finder, TlFinding finding, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

void tl_find_hangs(TlFinder *finder);
void tl_find_contention(TlFinder *finder);
void tl_find_idle_waiting(TlFinder *finder);
void tl_find_structure(TlFinder *finder);
void tl_find_slow_spans(TlFinder *finder);
