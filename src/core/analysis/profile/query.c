/* Copies of queries, for work that outlives its caller's state. */
#include "core/analysis/profile/query.h"

TlProfileQuery *tl_profile_query_copy(const TlProfileQuery *query) {
  TlProfileQuery *copy = g_memdup2(query, sizeof *query);
  copy->path = query->path ? tl_stream_ref(query->path) : NULL;
  copy->filters =
      query->filters ? g_array_copy(query->filters) : g_array_new(false, false, sizeof(TlFilter));
  return copy;
}

void tl_profile_query_free(TlProfileQuery *copy) {
  g_clear_pointer(&copy->path, tl_stream_unref);
  g_array_unref(copy->filters);
  g_free(copy);
}

bool tl_profile_query_is_whole(const TlProfileQuery *query, const TlRun *run) {
  return query->range.start <= 0 && query->range.end >= run->wall && !query->cpus &&
         (!query->filters || !query->filters->len) &&
         (!query->path || query->path == tl_run_stream(run, TL_STREAM_PATH, 0));
}
