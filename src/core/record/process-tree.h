/* The processes that descend from this one. As their subreaper, it loses none to init. */
#pragma once

#include <glib.h>
#include <sys/types.h>

typedef struct {
  pid_t pid;
  pid_t parent;
  char name[16];
} TlTreeProcess;

/* TlTreeProcess, parents first, without the dead. Those in except, which may be NULL, are left out
 * with their descendants. */
GArray *tl_process_tree_list(const GArray *except);
