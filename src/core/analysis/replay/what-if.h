/* What a change would gain: the recorded run, scaled by how a replay with the change compares to
 * one without. What the model gets wrong in both then cancels. */
#pragma once

#include "core/analysis/replay/simulation.h"

typedef struct {
  TlScript *script;
  TlSimulated unchanged;
  TlTime span_median, span_p99; /* as measured */
} TlWhatIf;

typedef struct {
  TlTime measured, predicted, low, high;
  TlTime span_median, span_p99; /* predicted; -1 unless the run is judged by its spans */
  char *limit;                  /* translated: what bounds the run after the change */
  const char *caveat;           /* translated, or NULL */
} TlPrediction;

/* Fails for a run whose replay would not fit in this machine's memory. */
bool tl_what_if_check_size(const TlRun *run, GError **error);
/* NULL if cancelled. It is only read afterwards, from any thread. */
TlWhatIf *tl_what_if_new(TlRun *run, GCancellable *cancellable);
TlWhatIf *tl_what_if_ref(TlWhatIf *what_if);
void tl_what_if_unref(TlWhatIf *what_if);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlWhatIf, tl_what_if_unref)

/* By what share a replay with no change misses the recorded time. */
double tl_what_if_misfit(const TlWhatIf *what_if);
TlPrediction tl_what_if_predict(const TlWhatIf *what_if, const GArray *changes,
                                GCancellable *cancellable);
void tl_prediction_clear(TlPrediction *prediction);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TlPrediction, tl_prediction_clear)

/* On 1, 2, 4… 256 processors. */
#define TL_CURVE_POINTS 9
void tl_what_if_curve(const TlWhatIf *what_if, const GArray *changes,
                      TlPrediction points[TL_CURVE_POINTS], GCancellable *cancellable);

static inline GArray *tl_changes_new(void) {
  return g_array_new(false, false, sizeof(TlChange));
}
