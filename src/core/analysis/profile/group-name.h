/* What groups are called. Each name is a new string of valid UTF-8: plain text, not markup. */
#pragma once

#include "core/analysis/profile/filter.h"

/* In a call tree, that is one function. */
char *tl_group_name(const TlRun *run, TlGrouping grouping, TlKey key);
/* The same, but with the whole way through a call tree: "main > work > post". */
char *tl_group_full_name(const TlRun *run, TlGrouping grouping, TlKey key);
/* What else tells the group apart, such as a line's function or an object's type; or NULL. */
char *tl_group_note(const TlRun *run, TlGrouping grouping, TlKey key);
/* The name, and for an object without a variable its id, since several can share a name. */
char *tl_group_distinct_name(const TlRun *run, TlGrouping grouping, TlKey key);

/* The object or thread that a group stands for, the first of a fold, or 0. */
TlObjectId tl_group_object(TlGrouping grouping, TlKey key);
TlThreadId tl_group_thread(TlGrouping grouping, TlKey key);
/* A frame in the group's line or function, or 0. */
TlFrameId tl_group_frame(const TlRun *run, TlGrouping grouping, TlKey key);
