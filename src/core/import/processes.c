/* The lives of processes. Each is entered as soon as its parent makes it, as one that runs without
 * the collector, and stays so unless it is heard from. */
#include "config.h"

#include "core/import/importer.h"

#include <glib/gi18n.h>

#define MOST_NAMED 3

static void *pid_key(uint64_t pid_namespace, int32_t pid) {
  return GSIZE_TO_POINTER(pid_namespace << 32 | (uint32_t)pid);
}

TlLiveProcess *tl_import_find_process(TlImporter *importer, uint64_t pid_namespace, int32_t pid) {
  return pid > 0 ? g_hash_table_lookup(importer->pids, pid_key(pid_namespace, pid)) : NULL;
}

static TlProcess *row_of(const TlImporter *importer, const TlLiveProcess *process) {
  return tl_run_process(importer->run, process->id);
}

static void set_creator(TlImporter *importer, TlLiveProcess *process, TlLiveThread *creator) {
  TlThread *main = tl_run_thread(importer->run, process->main->id);
  if (creator->id >= process->main->id || creator->spawn.time > main->start)
    return;
  main->creator = creator->id;
  if (creator->spawn.time) {
    row_of(importer, process)->start = main->created = creator->spawn.time;
    main->created_stack = creator->spawn.stack;
    creator->spawn.child = process;
  }
}

static void lose_program(TlLiveProcess *process, TlLiveThread *thread, const char *program,
                         TlTime time) {
  process->unrecorded = program;
  if (thread->unseen_since < 0)
    tl_import_lose_sight(thread, time);
}

static TlLiveProcess *add_process(TlImporter *importer, uint64_t pid_namespace, int32_t pid,
                                  TlLiveProcess *parent, TlLiveThread *creator) {
  TlLiveProcess *process = g_new0(TlLiveProcess, 1);
  process->pid_namespace = pid_namespace;
  process->parent = parent;
  process->application = parent && parent->application;
  process->id = tl_run_add_process(
      importer->run, &(TlProcess){.pid = pid,
                                  .rank = parent ? row_of(importer, parent)->rank : -1,
                                  .parent = parent ? parent->id : 0,
                                  .start = importer->now});
  g_ptr_array_add(importer->processes, process);
  g_hash_table_insert(importer->pids, pid_key(pid_namespace, pid), process);

  process->main = tl_import_new_thread(importer, process);
  process->main->row.tid = pid;
  g_hash_table_insert(importer->tids, tl_import_tid_key(pid, pid), process->main);
  tl_import_add_thread(importer, process->main);
  if (creator)
    set_creator(importer, process, creator);
  lose_program(process, process->main, "", importer->now);
  return process;
}

void tl_import_launch(TlImporter *importer) {
  if (importer->facts->target > 0)
    add_process(importer, importer->facts->begin.pid_namespace, importer->facts->target, NULL,
                NULL);
}

static void end_threads(TlImporter *importer, TlLiveProcess *process, const TlLiveThread *spared) {
  for (GList *link = process->threads.head, *next; link; link = next) {
    next = link->next;
    if (link->data != spared)
      tl_import_end_thread(importer, link->data);
  }
  if (process->image)
    tl_import_forget_objects(importer, process->image, 0, UINT64_MAX);
}

void tl_import_end_process(TlImporter *importer, TlLiveProcess *process) {
  if (process->ended)
    return;
  if (!process->ender)
    process->ender =
        process->main->ended && process->threads.head ? process->threads.head->data : process->main;
  end_threads(importer, process, NULL);
  process->ended = true;
  row_of(importer, process)->end = tl_run_thread(importer->run, process->ender->id)->end;
  if (process->parent)
    process->parent->last_ended_child = process;
}

/* The launched process lasts until the kernel has finished with it, as its user sees it. */
void tl_import_reaped_by_recorder(TlImporter *importer, int32_t pid) {
  TlLiveProcess *process =
      tl_import_find_process(importer, importer->facts->begin.pid_namespace, pid);
  if (!process)
    return;
  tl_import_end_process(importer, process);
  if (pid == importer->facts->target && process->id == 1 && !importer->target_reaped)
    row_of(importer, process)->end = tl_run_thread(importer->run, process->ender->id)->end =
        importer->now;
  importer->target_reaped |= process->id == 1;
}

/* The process that a new image is in: one that was expected, one that ran exec, or a new one. */
static TlLiveProcess *find_owner(TlImporter *importer, const TlRawThread *start,
                                 TlLiveThread *forker) {
  TlLiveProcess *process = tl_import_find_process(importer, start->pid_namespace, start->pid);
  if (process && !process->ended && !(forker && process->image))
    return process;
  if (process)
    tl_import_end_process(importer, process);

  /* In a new pid namespace, the child has another number than its parent was told. */
  process = forker ? forker->spawn.child : NULL;
  if (process && !process->ended && !process->image &&
      process->pid_namespace != start->pid_namespace) {
    process->pid_namespace = start->pid_namespace;
    g_hash_table_insert(importer->pids, pid_key(start->pid_namespace, start->pid), process);
    return process;
  }

  TlLiveProcess *parent =
      forker ? forker->process
             : tl_import_find_process(importer, start->pid_namespace, start->parent_pid);
  TlLiveThread *creator = forker ? forker : parent ? parent->spawner : NULL;
  if (creator && creator->spawn.child)
    creator->spawn = (__typeof__(creator->spawn)){0};
  if (!creator && parent)
    creator = parent->main;
  return add_process(importer, start->pid_namespace, start->pid, parent, creator);
}

TlImage *tl_import_new_image(TlLiveProcess *process, const TlImage *parent) {
  TlImage *image = g_new0(TlImage, 1);
  image->process = process;
  image->sites = g_hash_table_new(NULL, NULL);
  image->handles = g_hash_table_new(NULL, NULL);
  tl_import_copy_modules(image, parent);
  tl_import_open_objects(image, parent);
  return image;
}

TlImage *tl_import_image(TlImporter *importer, uint32_t number, const TlRawThread *start) {
  TlImage *image = g_hash_table_lookup(importer->image_numbers, GUINT_TO_POINTER(number));
  if (image)
    return image;

  TlLiveThread *forker =
      g_hash_table_lookup(importer->thread_numbers, GUINT_TO_POINTER(start->forked_by));
  forker = forker && forker->started ? forker : NULL;
  TlLiveProcess *process = find_owner(importer, start, forker);
  /* After an exec, the thread that ran it goes on as the first thread of the new program. */
  if (process->executing && !process->executing->ended)
    process->main = process->executing;
  process->executing = NULL;
  end_threads(importer, process, process->main);
  tl_import_abandon_wait(importer, process->main, TL_OUTCOME_INTERRUPTED);

  image = process->image = tl_import_new_image(process, forker ? forker->image : NULL);
  g_hash_table_insert(importer->image_numbers, GUINT_TO_POINTER(number), image);
  if (forker)
    row_of(importer, process)->program = row_of(importer, forker->process)->program;
  return image;
}

void tl_import_image_free(void *data) {
  TlImage *image = data;
  g_array_unref(image->modules);
  g_array_unref(image->mappings);
  g_hash_table_unref(image->sites);
  g_hash_table_unref(image->objects);
  g_hash_table_unref(image->handles);
  g_free(image);
}

static void begin_program(TlImporter *importer, TlLiveThread *thread, const TlSpoolEvent *event) {
  const TlImportOptions *options = importer->options;
  const char *executable = tl_spool_event_string(event, 0);
  const char *started_by = tl_spool_event_string(event, strlen(executable) + 1);
  TlProcess *row = row_of(importer, thread->process);
  row->program = tl_run_intern(importer->run, executable);
  row->rank = event->raw.value <= INT32_MAX ? (int32_t)event->raw.value : -1;
  thread->process->application |= options->is_application(executable, options->data) ||
                                  options->is_application(started_by, options->data);

  TlThread *main = tl_run_thread(importer->run, thread->id);
  main->name = NULL;
  main->entry_stack = 0;
  thread->entry_tries = TL_ENTRY_TRIES;
}

static void spawned(TlImporter *importer, TlLiveThread *thread, const TlRawEvent *event) {
  TlLiveProcess *parent = thread->process;
  int32_t pid = (int32_t)event->value;
  TlLiveProcess *child = tl_import_find_process(importer, parent->pid_namespace, pid);
  bool is_this_one = child && child->parent == parent &&
                     (!child->ended || row_of(importer, child)->end > thread->spawn.time);
  if (is_this_one) {
    set_creator(importer, child, thread);
  } else if (thread->spawn.child && thread->spawn.child->pid_namespace != parent->pid_namespace) {
    child = thread->spawn.child;
    g_hash_table_insert(importer->pids, pid_key(parent->pid_namespace, pid), child);
  } else {
    child = add_process(importer, parent->pid_namespace, pid, parent, thread);
  }

  if (child->unrecorded && !child->image && thread->spawn.program)
    child->unrecorded = thread->spawn.program;
  child->failed_to_start = event->kind == TL_RAW_REFUSED;
}

void tl_import_process_event(TlImporter *importer, TlLiveThread *thread,
                             const TlSpoolEvent *event) {
  TlLiveProcess *process = thread->process, *child;
  const char *path = tl_spool_event_string(event, 0);
  switch (event->raw.type) {
  case TL_RAW_IMAGE:
    begin_program(importer, thread, event);
    break;
  case TL_RAW_SPAWN:
    thread->spawn.time = importer->now;
    thread->spawn.stack = tl_import_thread_stack(importer, thread, event->raw.stack);
    thread->spawn.program = tl_run_intern(importer->run, path);
    thread->spawn.child = NULL;
    process->spawner = thread;
    break;
  case TL_RAW_SPAWNED:
    spawned(importer, thread, &event->raw);
    break;
  case TL_RAW_EXEC:
    process->executing = thread;
    lose_program(process, thread, tl_run_intern(importer->run, path), importer->now);
    break;
  case TL_RAW_REAPED:
    child = tl_import_find_process(importer, process->pid_namespace, (int32_t)event->raw.value);
    if (child && child != process)
      tl_import_end_process(importer, child);
    break;
  default: /* it gives up */
    importer->processes_given_up++;
    for (GList *link = process->threads.head; link; link = link->next) {
      tl_import_abandon_wait(importer, link->data, TL_OUTCOME_UNFINISHED);
      tl_import_lose_sight(link->data, importer->now);
    }
  }
}

static void diagnose_unrecorded(TlImporter *importer) {
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  unsigned count = 0;
  for (size_t i = 0; i < importer->processes->len; i++) {
    const TlLiveProcess *process = importer->processes->pdata[i];
    if (!process->unrecorded || process->failed_to_start)
      continue;
    count++;
    if (!*process->unrecorded)
      continue;
    row_of(importer, process)->program = process->unrecorded;
    if (names->len < MOST_NAMED && !g_ptr_array_find(names, process->unrecorded, NULL))
      g_ptr_array_add(names, (char *)process->unrecorded);
  }
  g_ptr_array_add(names, NULL);
  g_autofree char *list = g_strjoinv(", ", (char **)names->pdata);
  g_autofree char *aside = *list ? g_strdup_printf(" (%s)", list) : g_strdup("");
  if (count)
    tl_run_diagnose(
        importer->run, TL_SEVERITY_WARNING,
        /* Translators: %s is empty, or a few programs in brackets. */
        ngettext("%u process%s ran without the collector, so its waits are sampled at best, and "
                 "have no wakers. It may be statically linked, setuid, run as another user or "
                 "under a seccomp filter, or have been killed as it started. A dynamically linked "
                 "build can be recorded in full.",
                 "%u processes%s ran without the collector, so their waits are sampled at best, "
                 "and have no wakers. They may be statically linked, setuid, run as another user "
                 "or under a seccomp filter, or have been killed as they started. Dynamically "
                 "linked builds can be recorded in full.",
                 count),
        count, aside);
}

/* Where there are ranks, whatever else ran only served to start them, whichever was named. */
static void prefer_ranks(TlImporter *importer) {
  bool any = false;
  for (size_t i = 0; i < importer->processes->len; i++)
    any |= ((TlLiveProcess *)importer->processes->pdata[i])->uses_mpi;
  for (TlModuleId id = 1; any && id <= TL_LAST_ID(importer->run->modules); id++) {
    TlModule *module = tl_run_module(importer->run, id);
    bool is_tool = g_str_has_prefix(module->path, "/usr/bin/");
    for (size_t i = 0; is_tool && i < importer->processes->len; i++) {
      const TlLiveProcess *process = importer->processes->pdata[i];
      is_tool = !process->uses_mpi || row_of(importer, process)->program != module->path;
    }
    module->of_interest &= !is_tool;
  }
  for (size_t i = 0; any && i < importer->processes->len; i++) {
    TlLiveProcess *process = importer->processes->pdata[i];
    TlProcess *row = row_of(importer, process);
    process->application = process->uses_mpi;
    row->rank = process->uses_mpi ? MAX(row->rank, 0) : -1;
  }
}

/* A first thread that made no call from the user's code still has a place in it. */
static void find_entry(TlImporter *importer, const TlLiveProcess *process) {
  TlRun *run = importer->run;
  for (TlModuleId id = 1; id <= TL_LAST_ID(run->modules); id++) {
    uint64_t address;
    if (tl_run_module(run, id)->path != row_of(importer, process)->program ||
        !tl_run_module(run, id)->of_interest || tl_run_entry_frame(run, process->main->id) ||
        !tl_symbols_find_main(importer->symbols, id, &address))
      continue;
    g_autoptr(GArray) frames = g_array_new(false, false, sizeof(TlFrameId));
    tl_symbols_add_frames(importer->symbols, id, address, frames);
    TlStackId entry = tl_import_intern_stack(importer, frames);
    tl_run_thread(run, process->main->id)->entry_stack = entry;
  }
}

void tl_import_finish_processes(TlImporter *importer) {
  prefer_ranks(importer);
  TlRun *run = importer->run;
  bool any_application = false;
  for (size_t i = 0; i < importer->processes->len; i++) {
    TlLiveProcess *process = importer->processes->pdata[i];
    tl_import_end_process(importer, process);
    any_application |= process->application;
    /* Where several are stopped at once, the path ends in the first, which was launched. */
    if (row_of(importer, process)->end > run->wall || i == 0) {
      run->wall = row_of(importer, process)->end;
      run->last_thread = process->ender->id;
    }
  }
  for (size_t i = 0; i < importer->processes->len; i++) {
    const TlLiveProcess *process = importer->processes->pdata[i];
    row_of(importer, process)->launcher = any_application && !process->application;
    if (process->uses_mpi || i == 0)
      find_entry(importer, process);
  }
  diagnose_unrecorded(importer);
}
