/* Which part of a run to add up. */
#pragma once

#include "core/analysis/profile/filter.h"

typedef enum {
  TL_SCOPE_PATH,     /* the critical path: adds up to the elapsed time */
  TL_SCOPE_THREADS,  /* all threads' time: adds up to their lifetimes */
  TL_SCOPE_CPU,      /* samples of running threads; those off the path count as cruising */
  TL_SCOPE_PATH_CPU, /* those on the path: the code whose speed matters */
} TlScope;

static inline TlScope tl_scope_of(bool all_threads, bool samples) {
  if (samples)
    return all_threads ? TL_SCOPE_CPU : TL_SCOPE_PATH_CPU;
  return all_threads ? TL_SCOPE_THREADS : TL_SCOPE_PATH;
}

typedef struct {
  TlScope scope;
  TlGrouping primary;
  TlGrouping secondary;
  TlRange range;
  uint32_t cpus;   /* 0: as recorded */
  TlStream *path;  /* NULL: the run's own */
  GArray *filters; /* TlFilter, or NULL */
  bool without_quantiles;
} TlProfileQuery;

#define TL_PROFILE_QUERY_ALL ((TlProfileQuery){.range = TL_RANGE_ALL})

/* Whether it asks about all of the run, as it was recorded. */
bool tl_profile_query_is_whole(const TlProfileQuery *query, const TlRun *run);

/* A copy with its own filters, never NULL, and a reference to the path: safe for another thread. */
TlProfileQuery *tl_profile_query_copy(const TlProfileQuery *query);
void tl_profile_query_free(TlProfileQuery *copy);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlProfileQuery, tl_profile_query_free)
