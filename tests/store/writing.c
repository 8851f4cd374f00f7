/* A saved run comes back the same, and saving never costs the user a file. */
#include "core/store/interest.h"
#include "store/scratch.h"
#include "support/written-run.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool without_nameless_files;

/* Stands in for libc's, to be a file system such as NFS. */
int open(const char *path, int flags, ...) {
  if (without_nameless_files && (flags & O_TMPFILE) == O_TMPFILE) {
    errno = EOPNOTSUPP;
    return -1;
  }
  return (int)syscall(SYS_openat, AT_FDCWD, path, flags, 0644);
}

static TlRun *random_run(TlShelf *shelf, uint64_t waits) {
  g_autoptr(TlShelf) own = shelf ? tl_shelf_ref(shelf) : tl_shelf_new_in_memory();
  return written_run_random(own, 7, 5, waits);
}

static void assert_same_streams(const TlRun *a, const TlRun *b) {
  for (TlStreamKind kind = 0; kind < TL_N_STREAM_KINDS; kind++) {
    for (TlThreadId thread = 0; thread <= TL_LAST_ID(a->threads); thread++) {
      const TlStream *ours = tl_run_stream(a, kind, thread),
                     *theirs = tl_run_stream(b, kind, thread);
      g_assert_cmpuint(tl_stream_length(ours), ==, tl_stream_length(theirs));
      size_t n_chunks;
      tl_stream_chunks(ours, &n_chunks);
      for (size_t i = 0; i < n_chunks; i++) {
        g_autoptr(GBytes) left = tl_stream_unpack(ours, i);
        g_autoptr(GBytes) right = tl_stream_unpack(theirs, i);
        g_assert_true(g_bytes_equal(left, right));
      }
    }
  }
}

/* Sets every member to something other than zero. */
static void add_full_rows(TlRun *run) {
  run->recorded_at = 1700000000;
  run->exit_status = -1;
  run->lost_events = 12;
  tl_run_add_module(run,
                    &(TlModule){"/lib/\xff odd.so", "ab12", TL_SYMBOLS_NAMES, TL_LEVEL_ALL, 1});
  tl_run_add_frame(run, &(TlFrame){2, UINT64_MAX - 1, "f", "f(int)", "/a.c", 4000000000, 1, 1});
  tl_run_add_stack(run, NULL, 0);
  tl_run_add_process(run, &(TlProcess){7, 3, 1, "/child", 5, 6, true});
  tl_run_add_thread(run, &(TlThread){2, 8, "", 4, 5, 6, 1, 1, 2, 3, 9});
  tl_run_add_object(run, &(TlObject){TL_OBJECT_BARRIER, 2, 1ULL << 63, "gate", 2, 64, 3,
                                     TL_ORIGIN_DEFINITION, 1, 2, 5, 6, 7});
  g_array_append_vals(run->sources, &(TlSource){"/a.c", "00ff", g_bytes_new("a\0b", 3)}, 1);
  g_array_append_vals(run->sources, &(TlSource){"/empty.c", NULL, g_bytes_new(NULL, 0)}, 1);
  g_array_append_vals(run->cpu_changes, &(TlCpuChange){3, 2}, 1);
  tl_run_diagnose(run, TL_SEVERITY_WARNING, "Careful.");
}

#define assert_same(member) g_assert_cmpint((int64_t)ours->member, ==, (int64_t)theirs->member)
#define assert_same_text(member) g_assert_cmpstr(ours->member, ==, theirs->member)
#define FOR_EACH_ROW(Type, table)                                                                  \
  g_assert_cmpuint(a->table->len, ==, b->table->len);                                              \
  for (const Type *ours = (Type *)a->table->data, *theirs = (Type *)b->table->data;                \
       ours != (Type *)a->table->data + a->table->len; ours++, theirs++)

// clang-format off
static void assert_same_tables(const TlRun *a, const TlRun *b) {
  FOR_EACH_ROW(TlModule, modules) {
    assert_same_text(path); assert_same_text(build_id); assert_same(symbols); assert_same(level);
    assert_same(of_interest);
  }
  FOR_EACH_ROW(TlFrame, frames) {
    assert_same(module); assert_same(address); assert_same_text(function); assert_same_text(file);
    assert_same_text(full_name); assert_same(line); assert_same(inlined); assert_same(runtime);
  }
  FOR_EACH_ROW(TlStack, stacks) {
    assert_same(first); assert_same(depth); assert_same(user_frame);
  }
  FOR_EACH_ROW(TlFrameId, stack_frames) {
    g_assert_cmpuint(*ours, ==, *theirs);
  }
  FOR_EACH_ROW(TlProcess, processes) {
    assert_same(pid); assert_same(rank); assert_same(parent); assert_same_text(program);
    assert_same(start); assert_same(end); assert_same(launcher);
  }
  FOR_EACH_ROW(TlThread, threads) {
    assert_same(process); assert_same(tid); assert_same_text(name); assert_same(created);
    assert_same(start); assert_same(end); assert_same(creator); assert_same(created_stack);
    assert_same(entry_stack); assert_same(closed_stack); assert_same(cpu_time);
  }
  FOR_EACH_ROW(TlObject, objects) {
    assert_same(type); assert_same(process); assert_same(address); assert_same_text(variable);
    assert_same(module); assert_same(module_address); assert_same(thread); assert_same(origin);
    assert_same(created_stack); assert_same(closed_stack); assert_same(waits);
    assert_same(wait_time); assert_same(impact);
  }
  FOR_EACH_ROW(TlSource, sources) {
    assert_same_text(path); assert_same_text(checksum);
    g_assert_true(g_bytes_equal(ours->text, theirs->text));
  }
  FOR_EACH_ROW(TlDiagnostic, diagnostics) {
    assert_same(severity); assert_same_text(text);
  }
  FOR_EACH_ROW(TlCpuChange, cpu_changes) {
    assert_same(time); assert_same(cpus);
  }
  const TlRun *ours = a, *theirs = b;
  assert_same_text(command); assert_same(recorded_at); assert_same(wall); assert_same(cpus);
  assert_same(exit_status); assert_same(complete); assert_same(lost_events);
  assert_same(last_thread);
}
// clang-format on

static void test_round_trip(void) {
  g_autoptr(TlRun) run = random_run(NULL, 20000);
  add_full_rows(run);
  g_autofree char *path = scratch_path("file: 100%?.tautline");
  g_assert_true(tl_store_save(run, path, NULL));
  g_autoptr(GError) error = NULL;
  g_autoptr(TlRun) opened = tl_store_open(path, &error);
  g_assert_no_error(error);
  assert_same_tables(run, opened);
  assert_same_streams(run, opened);
}

static void test_empty_run(void) {
  g_autoptr(TlShelf) shelf = tl_shelf_new_in_memory();
  g_autoptr(TlRun) run = tl_run_new(shelf);
  g_autofree char *path = scratch_path("empty");
  g_assert_true(tl_store_save(run, path, NULL));
  assert_query(path, "SELECT count(*) FROM waits UNION ALL SELECT count(*) FROM critical_path",
               "0\n0");
}

static void test_long_path(void) {
  g_autofree char *part = g_strnfill(250, 'x');
  g_autofree char *name = g_build_filename(part, part, part, part, NULL);
  g_autofree char *path = scratch_path(name);
  g_autofree char *folder = g_path_get_dirname(path);
  g_assert_no_errno(g_mkdir_with_parents(folder, 0700));
  g_free(scratch_result(name, 1, 2, 10));
  assert_query(path, "SELECT count(*) FROM threads", "2");
}

static void assert_folder(const char *expected) {
  g_autofree char *names = scratch_list();
  g_assert_cmpstr(names, ==, expected);
}

static void test_name_taken_meanwhile(const void *named) {
  without_nameless_files = named;
  g_autofree char *path = scratch_path("a"), *other = scratch_path("b"), *kept = NULL;
  g_autoptr(GError) error = NULL;
  g_assert_true(tl_store_check_new(path, NULL));
  tl_store_writer_free(tl_store_writer_new(path, NULL));
  assert_folder("");

  TlStoreWriter *writer = tl_store_writer_new(path, NULL);
  g_autofree char *meanwhile = scratch_list();
  g_assert_cmpint(*meanwhile, ==, named ? '.' : 0);
  g_autoptr(TlRun) run = random_run(tl_store_writer_shelf(writer), 5000);
  g_assert_true(g_file_set_contents(path, "earlier", -1, NULL));
  g_assert_false(tl_store_writer_finish(writer, run, &error));
  g_assert_error(error, G_IO_ERROR, G_IO_ERROR_EXISTS);
  g_assert_true(tl_store_writer_finish_as(writer, other, NULL));
  tl_store_writer_free(writer);

  g_assert_false(tl_store_check_new(path, NULL));
  g_assert_false(tl_store_save(run, path, NULL));
  g_assert_true(g_file_get_contents(path, &kept, NULL, NULL));
  g_assert_cmpstr(kept, ==, "earlier");
  g_autoptr(TlRun) opened = tl_store_open(other, NULL);
  assert_same_streams(run, opened);
  assert_folder("a b");
}

static void test_rewrite(const void *named) {
  without_nameless_files = named;
  g_autofree char *path = scratch_result("real", 7, 5, 5000), *link = scratch_path("link");
  g_assert_no_errno(symlink("real", link));
  g_assert_no_errno(chmod(path, 0640));
  g_autoptr(TlRun) run = tl_store_open(link, NULL);
  run->command = "changed";
  g_assert_true(tl_store_rewrite(run, link, NULL));

  g_autoptr(TlRun) opened = tl_store_open(path, NULL);
  assert_same_tables(run, opened);
  assert_same_streams(run, opened);
  struct stat status;
  g_assert_no_errno(stat(path, &status));
  g_assert_cmpuint(status.st_mode & 0777, ==, 0640);
  g_assert_true(g_file_test(link, G_FILE_TEST_IS_SYMLINK));
  assert_folder("link real");
}

/* Wherever the space runs out, the old result stays and no new one appears. */
static void test_no_space(void) {
  without_nameless_files = false;
  g_autofree char *path = scratch_result("old", 7, 5, 5000), *fresh = scratch_path("new");
  g_autoptr(TlRun) run = tl_store_open(path, NULL);
  run->command = "changed";
  struct stat status;
  struct rlimit usual;
  g_assert_no_errno(stat(path, &status));
  g_assert_no_errno(getrlimit(RLIMIT_FSIZE, &usual));
  signal(SIGXFSZ, SIG_IGN);
  for (rlim_t size = 0; size < (rlim_t)status.st_size; size += 20000) {
    g_autoptr(GError) error = NULL;
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){size, usual.rlim_max});
    bool written = tl_store_rewrite(run, path, NULL) || tl_store_save(run, fresh, &error);
    setrlimit(RLIMIT_FSIZE, &usual);
    g_assert_false(written);
    g_assert_nonnull(strstr(error->message, g_strerror(EFBIG)));
  }
  assert_query(path, "SELECT command FROM run", "written");
  assert_folder("old");
}

static void test_interest(void) {
  g_autoptr(TlRun) run = written_run_new(100, 2);
  TlModuleId library = tl_run_add_module(run, &(TlModule){.path = "/usr/lib/libq.so"});
  TlFrameId inner = tl_run_add_frame(run, &(TlFrame){.module = library, .function = "q_pop"});
  TlStackId stack = tl_run_add_stack(run, (TlFrameId[]){inner, 1}, 2);
  written_wait(run, written_thread(run, NULL, 0, 0, 100), (TlWait){10, 20, .stack = stack});
  tl_run_object(run, written_object(run, NULL, TL_OBJECT_MUTEX))->created_stack = stack;
  tl_run_seal(run);
  g_autofree char *path = scratch_path("result");
  g_assert_true(tl_store_save(run, path, NULL));

  const char *const chosen[] = {"/usr/lib/libq.so", NULL};
  const char *sql = "SELECT function, created_function FROM waits, objects";
  assert_query(path, sql, "main|main");
  tl_run_unref(tl_interest_change(path, chosen, NULL, NULL));
  assert_query(path, sql, "q_pop|q_pop");
  tl_run_unref(tl_interest_change(path, NULL, chosen, NULL));
  assert_query(path, sql, "main|main");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/writing/round-trip", test_round_trip);
  g_test_add_func("/writing/empty-run", test_empty_run);
  g_test_add_func("/writing/long-path", test_long_path);
  g_test_add_data_func("/writing/name-taken-meanwhile", NULL, test_name_taken_meanwhile);
  g_test_add_data_func("/writing/name-taken-meanwhile-on-nfs", "", test_name_taken_meanwhile);
  g_test_add_data_func("/writing/rewrite", NULL, test_rewrite);
  g_test_add_data_func("/writing/rewrite-on-nfs", "", test_rewrite);
  g_test_add_func("/writing/no-space", test_no_space);
  g_test_add_func("/writing/interest", test_interest);
  return g_test_run();
}
