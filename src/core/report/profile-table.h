/* Prints a profile as a table. */
#pragma once

#include "core/analysis/profile/profile.h"
#include "core/report/format.h"

#include <stdio.h>

typedef struct {
  TlFormat format;
  bool unfold;    /* show the members of folds */
  uint32_t limit; /* the most rows under each parent; 0 for all */
} TlProfileLayout;

/* Text is an indented tree. JSON and CSV have only its leaves, so their rows add up to the total.
 */
bool tl_profile_table_print(const TlProfile *profile, TlProfileLayout layout, FILE *out,
                            GError **error);
