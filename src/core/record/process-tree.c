/* The processes that descend from this one, read from /proc. */
#include "core/record/process-tree.h"

#include <stdbool.h>
#include <sys/wait.h>
#include <unistd.h>

/* From "PID (NAME) STATE PARENT ...", where the name may hold anything. */
static bool read_process(const char *number, TlTreeProcess *process) {
  enum {
    STATE = 0,
    PARENT = 1,
    THREADS = 17
  };
  g_autofree char *path = g_build_filename("/proc", number, "stat", NULL);
  g_autofree char *text = NULL;
  if (!g_ascii_isdigit(*number) || !g_file_get_contents(path, &text, NULL, NULL))
    return false;
  const char *opening = strchr(text, '(');
  char *closing = strrchr(text, ')');
  if (!opening || !closing || !closing[1])
    return false;
  *closing = '\0';
  g_auto(GStrv) fields = g_strsplit(closing + 2, " ", THREADS + 2);
  if (g_strv_length(fields) <= THREADS)
    return false;
  process->pid = (pid_t)g_ascii_strtoll(number, NULL, 10);
  process->parent = (pid_t)g_ascii_strtoll(fields[PARENT], NULL, 10);
  g_strlcpy(process->name, opening + 1, sizeof process->name);
  /* A process whose main thread has left shows as a zombie while its other threads run. */
  return fields[STATE][0] != 'Z' || g_ascii_strtoll(fields[THREADS], NULL, 10) > 1;
}

static bool is_among(const GArray *processes, pid_t pid) {
  for (unsigned i = 0; processes && i < processes->len; i++)
    if (g_array_index(processes, TlTreeProcess, i).pid == pid)
      return true;
  return false;
}

static void add_children(GArray *tree, const GArray *all, pid_t parent, const GArray *except) {
  for (unsigned i = 0; i < all->len; i++) {
    const TlTreeProcess *process = &g_array_index(all, TlTreeProcess, i);
    if (process->parent == parent && !is_among(except, process->pid))
      g_array_append_vals(tree, process, 1);
  }
}

GArray *tl_process_tree_list(const GArray *except) {
  GArray *tree = g_array_new(false, false, sizeof(TlTreeProcess));
  siginfo_t child;
  if (waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) != 0)
    return tree;

  g_autoptr(GArray) all = g_array_new(false, false, sizeof(TlTreeProcess));
  g_autoptr(GDir) proc = g_dir_open("/proc", 0, NULL);
  TlTreeProcess process;
  for (const char *name; proc && (name = g_dir_read_name(proc));)
    if (read_process(name, &process) && process.pid != getpid())
      g_array_append_val(all, process);
  add_children(tree, all, getpid(), except);
  for (unsigned i = 0; i < tree->len; i++)
    add_children(tree, all, g_array_index(tree, TlTreeProcess, i).pid, except);
  return tree;
}
