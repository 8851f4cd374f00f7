#include "core/record/process-view.h"

#include "core/symbols/elf-file.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/uio.h>
#include <unistd.h>

#define BETWEEN_READING_MODULES (500 * G_TIME_SPAN_MILLISECOND)
/* Code that is made at run time is in no module, however often we look. */
#define BETWEEN_SEARCHES (20 * G_TIME_SPAN_MILLISECOND)
#define PAGE 4096

struct TlProcessView {
  int32_t pid;
  DIR *tasks;          /* stays with this process, even if its number passes to another */
  GHashTable *modules; /* a line of the maps to the addresses of its module, as a TlRange */
  char *program;
  unsigned vain_searches;
  int64_t modules_read;
};

TlProcessView *tl_process_view_new(int32_t pid) {
  g_autofree char *path = g_strdup_printf("/proc/%d/task", pid);
  TlProcessView view = {pid, opendir(path),
                        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
  return g_memdup2(&view, sizeof view);
}

void tl_process_view_free(TlProcessView *view) {
  g_clear_pointer(&view->tasks, closedir);
  g_hash_table_unref(view->modules);
  g_free(view->program);
  g_free(view);
}

static char *read_program(const TlProcessView *view) {
  g_autofree char *link = g_strdup_printf("/proc/%d/exe", view->pid);
  return g_file_read_link(link, NULL);
}

bool tl_process_view_has_new_program(TlProcessView *view) {
  g_autofree char *program = read_program(view);
  if (!program || g_strcmp0(program, view->program) == 0)
    return false;
  g_free(view->program);
  view->program = g_steal_pointer(&program);
  g_hash_table_remove_all(view->modules);
  view->modules_read = view->vain_searches = 0;
  return true;
}

GArray *tl_process_view_threads(TlProcessView *view) {
  GArray *tids = g_array_new(false, false, sizeof(int32_t));
  if (view->tasks)
    rewinddir(view->tasks);
  for (struct dirent *entry; view->tasks && (entry = readdir(view->tasks));) {
    int32_t tid = (int32_t)g_ascii_strtoll(entry->d_name, NULL, 10);
    if (tid > 0)
      g_array_append_val(tids, tid);
  }
  return tids;
}

GArray *tl_process_view_children(int32_t pid) {
  GArray *pids = g_array_new(false, false, sizeof(int32_t));
  g_autofree char *path = g_strdup_printf("/proc/%d/task/%d/children", pid, pid), *text = NULL;
  g_file_get_contents(path, &text, NULL, NULL);
  char *rest = text;
  for (int32_t child; rest && (child = (int32_t)g_ascii_strtoll(rest, &rest, 10)) > 0;)
    g_array_append_val(pids, child);
  return pids;
}

static bool read_line(TlProcessView *view, int32_t tid, const char *name, char line[256]) {
  snprintf(line, 256, "%d/%s", tid, name);
  int fd = openat(dirfd(view->tasks), line, O_RDONLY | O_CLOEXEC);
  ssize_t length = fd < 0 ? 0 : read(fd, line, 255);
  if (fd >= 0)
    close(fd);
  line[MAX(length, 0)] = '\0';
  return length > 0;
}

bool tl_process_view_thread(TlProcessView *view, int32_t tid, TlThreadView *thread) {
  char line[256], *rest = line;
  *thread = (TlThreadView){0};
  if (!read_line(view, tid, "schedstat", line))
    return false;
  thread->ran = g_ascii_strtoll(rest, &rest, 10);
  thread->ready = g_ascii_strtoll(rest, &rest, 10);
  thread->turns = g_ascii_strtoull(rest, &rest, 10);

  /* "running", or else the call's number, its arguments if there is one, and two registers. */
  if (!read_line(view, tid, "syscall", line) || line[0] == 'r')
    return true;
  uint64_t words[8] = {0};
  size_t count = 0;
  thread->call = g_ascii_strtoll(line, &rest, 10);
  while (*rest == ' ' && count < G_N_ELEMENTS(words))
    words[count++] = g_ascii_strtoull(rest, &rest, 16);
  thread->argument = count > 2 ? words[0] : 0;
  thread->sp = words[MAX(count, 2) - 2];
  thread->pc = words[MAX(count, 2) - 1];
  thread->blocked = true;
  return thread->pc != 0;
}

char *tl_process_view_thread_name(TlProcessView *view, int32_t tid) {
  char line[256];
  read_line(view, tid, "comm", line);
  return g_strchomp(g_strdup(line));
}

size_t tl_process_view_read(TlProcessView *view, uint64_t address, void *to, size_t size) {
  /* Each part is read wholly or not at all, and a stack may end with its page. */
  size_t first = MIN(size, PAGE - address % PAGE);
  struct iovec parts[] = {{(void *)address, first}, {(void *)(address + first), size - first}};
  ssize_t length = process_vm_readv(view->pid, &(struct iovec){to, size}, 1, parts, 2, 0);
  return (size_t)MAX(length, 0);
}

static void module_clear(void *data) {
  g_free(((TlMappedModule *)data)->path);
  g_free(((TlMappedModule *)data)->build_id);
}

static bool describe(TlMappedModule *module) {
  g_autoptr(TlElfFile) file = tl_elf_file_open(module->path);
  GElf_Phdr segment;
  uint64_t lowest = UINT64_MAX;
  for (int i = 0; file && gelf_getphdr(file->elf, i, &segment); i++) {
    if (segment.p_type != PT_LOAD)
      continue;
    lowest = MIN(lowest, segment.p_vaddr / PAGE * PAGE);
    module->bias = module->start - lowest;
    module->end = module->bias + segment.p_vaddr + segment.p_memsz;
  }
  module->build_id = file ? g_strdup(file->build_id) : NULL;
  return module->end;
}

static gboolean holds_address(void *line, void *range, void *pc) {
  return tl_range_overlap(*(TlRange *)range, (TlTime)pc, (TlTime)pc + 1) > 0;
}

GArray *tl_process_view_new_modules(TlProcessView *view, uint64_t pc) {
  GArray *modules = g_array_new(false, false, sizeof(TlMappedModule));
  g_array_set_clear_func(modules, module_clear);
  bool searching =
      view->vain_searches < 4 && !g_hash_table_find(view->modules, holds_address, (void *)pc);
  if (g_get_monotonic_time() - view->modules_read <
      (searching ? BETWEEN_SEARCHES : BETWEEN_READING_MODULES))
    return modules;
  view->modules_read = g_get_monotonic_time();

  g_autofree char *path = g_strdup_printf("/proc/%d/maps", view->pid), *text = NULL;
  g_autofree char *program = read_program(view);
  g_auto(GStrv) lines =
      g_strsplit(g_file_get_contents(path, &text, NULL, NULL) ? text : "", "\n", -1);
  for (char **line = lines; *line; line++) {
    const char *name = strchr(*line, '/');
    /* A module's first mapping is private, and begins with its file. */
    if (!name || !strstr(*line, "p 00000000 ") || strstr(name, "/libtautline-collector") ||
        g_hash_table_contains(view->modules, *line))
      continue;
    TlMappedModule module = {g_strdup(name), .start = g_ascii_strtoull(*line, NULL, 16),
                             .is_program = g_strcmp0(name, program) == 0};
    bool described = describe(&module);
    g_hash_table_insert(
        view->modules, g_strdup(*line),
        g_memdup2(&(TlRange){(TlTime)module.start, (TlTime)module.end}, sizeof(TlRange)));
    if (described)
      g_array_append_val(modules, module);
    else
      module_clear(&module);
  }
  view->vain_searches = modules->len ? 0 : view->vain_searches + 1;
  return modules;
}
