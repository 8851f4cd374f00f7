/* Looks rows up by name, for the tests of profiles. */
#pragma once

#include "core/analysis/profile/group-name.h"
#include "core/analysis/profile/profile.h"

static inline guint count_rows(const TlProfileRow *parent) {
  return parent->children ? parent->children->len : 0;
}

/* Fails the test if there is none. */
static inline const TlProfileRow *row_named(const TlRun *run, const TlProfileRow *parent,
                                            const char *name) {
  for (guint i = 0; i < count_rows(parent); i++) {
    const TlProfileRow *row = parent->children->pdata[i];
    g_autofree char *found = tl_group_name(run, row->grouping, row->key);
    if (g_str_equal(found, name))
      return row;
  }
  g_error("no row is called %s", name);
}
