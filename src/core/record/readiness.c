/* Goes from the file to its interpreter, its headers, its libraries and how it was built, and stops
 * at the first finding that makes the rest beside the point. */
#include "config.h"

#include "core/record/readiness.h"

#include "core/record/installation.h"
#include "core/record/needed-modules.h"
#include "core/record/program-file.h"
#include "core/record/remote-command.h"
#include "core/record/shell-words.h"
#include "core/symbols/build-facts.h"
#include "core/symbols/host.h"

#include <elf.h>
#include <glib/gi18n.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#define CANNOT_RUN 126
#define NOT_FOUND 127

/* The checks of the program, or of the launcher. */
typedef struct {
  const TlReadinessInput *input;
  GPtrArray *checks;
  bool is_launcher;
  bool is_started; /* by us, rather than by a launcher */
} Review;

static void free_check(void *data) {
  TlCheck *check = data;
  g_free(check->text);
  g_free(check->remedy);
  g_free(check);
}

/* Takes text and remedy. */
static TlCheck *add(Review *review, TlCheckKind kind, TlSeverity severity, char *text,
                    char *remedy) {
  TlCheck check = {kind, severity, g_utf8_make_valid(text, -1), g_utf8_make_valid(remedy, -1),
                   review->is_launcher};
  g_free(text);
  g_free(remedy);
  TlCheck *added = g_memdup2(&check, sizeof check);
  g_ptr_array_add(review->checks, added);
  return added;
}

/* For a file that cannot be started. A launcher may yet build it, or hand it to an interpreter. */
static void refuse(Review *review, TlCheckKind kind, int status, char *text, char *remedy) {
  bool started = review->is_started;
  TlCheck *check = add(review, kind, started ? TL_SEVERITY_ERROR : TL_SEVERITY_INFO, text, remedy);
  check->prevents_launch = started;
  check->exit_status = started ? status : 0;
}

#define TEXT(...) g_strdup_printf(__VA_ARGS__)

static bool emulators_are_registered(void) {
  g_autoptr(GDir) formats = g_dir_open("/proc/sys/fs/binfmt_misc", 0, NULL);
  for (const char *name; formats && (name = g_dir_read_name(formats));)
    if (g_str_has_prefix(name, "qemu"))
      return true;
  return false;
}

static bool check_architecture(Review *review, const char *name, const TlElfHeaders *headers) {
  g_autoptr(TlElfHeaders) ours = tl_elf_headers_read("/proc/self/exe");
  if (!ours || tl_elf_headers_compatible(headers, ours))
    return true;
  bool sibling = headers->machine == EM_386 && ours->machine == EM_X86_64;
  char *text = sibling ? TEXT(_("“%s” is a 32-bit program, which cannot be recorded."), name)
                       : TEXT(_("“%s” is built for another kind of processor."), name);
  char *remedy = g_strdup(_("Build it as a 64-bit program for this machine."));
  if (sibling ? headers->interpreter && tl_host_access(headers->interpreter, F_OK) != 0
              : !emulators_are_registered())
    refuse(review, TL_CHECK_ARCHITECTURE, CANNOT_RUN, text, remedy);
  else
    add(review, TL_CHECK_ARCHITECTURE, TL_SEVERITY_ERROR, text, remedy);
  return false;
}

static bool check_loader(Review *review, const char *name, const TlElfHeaders *headers) {
  const char *loader = headers->interpreter;
  if (!loader) {
    /* A static launcher, such as one written in Go, still passes the collector on. */
    if (!review->is_launcher && !headers->soname)
      add(review, TL_CHECK_STATIC, TL_SEVERITY_ERROR,
          TEXT(_("“%s” is linked statically, so its waits can only be sampled, without their "
                 "wakers."),
               name),
          g_strdup(_("Link it without -static.")));
    return false;
  }
  bool musl = strstr(loader, "ld-musl");
  if (musl)
    add(review, TL_CHECK_C_LIBRARY, TL_SEVERITY_ERROR,
        TEXT(_("“%s” uses the musl C library, and only programs that use glibc can be recorded."),
             name),
        g_strdup(_("Build it against glibc.")));
  if (g_path_is_absolute(loader) && tl_host_access(loader, F_OK) != 0) {
    refuse(review, TL_CHECK_MISSING_INTERPRETER, NOT_FOUND,
           TEXT(_("“%s” needs the loader %s, which this machine lacks."), name, loader),
           g_strdup(_("Build it on this machine, or record it where it was built to run.")));
    return false;
  }
  return !musl;
}

static void check_privileges(Review *review, const char *name, const char *path) {
  struct stat status;
  if (tl_host_stat(path, &status) == 0 &&
      ((status.st_mode & S_ISUID && status.st_uid != getuid()) ||
       (status.st_mode & S_ISGID && status.st_gid != getgid()) ||
       (getuid() != 0 && getxattr(path, "security.capability", NULL, 0) > 0)))
    add(review, TL_CHECK_PRIVILEGED, TL_SEVERITY_ERROR,
        TEXT(_("“%s” gains privileges when it starts (setuid, setgid or capabilities), so the "
               "loader keeps Tautline out of it."),
             name),
        g_strdup(_("Record a copy made with cp, or run Tautline itself as that user.")));
}

static void check_glibc(Review *review, const char *name, const char *path, const char *libc) {
  unsigned provided = tl_build_facts_glibc(libc);
  unsigned wanted = tl_build_facts_glibc(path);
  g_autofree char *collector = tl_installation_find(TL_PART_COLLECTOR, NULL);
  unsigned needed = collector ? tl_build_facts_glibc(collector) : 0;
  if (provided && provided < wanted)
    add(review, TL_CHECK_C_LIBRARY, TL_SEVERITY_ERROR,
        TEXT(_("“%s” needs glibc 2.%u, but would get 2.%u from %s."), name, wanted, provided, libc),
        g_strdup(_("Build it on this machine, or record it where it was built to run.")));
  else if (provided && provided < needed)
    add(review, TL_CHECK_C_LIBRARY, TL_SEVERITY_ERROR,
        TEXT(_("“%s” uses glibc 2.%u from %s, and recording needs 2.%u or later."), name, provided,
             libc, needed),
        g_strdup(_("Link it against this machine’s glibc.")));
}

static bool is_openmp_runtime(const char *name) {
  return g_str_has_prefix(name, "libgomp") || g_str_has_prefix(name, "libiomp5") ||
         g_str_has_prefix(name, "libomp.") || g_str_has_prefix(name, "libomp-");
}

static void check_libraries(Review *review, const char *name, const char *path) {
  const TlReadinessInput *input = review->input;
  g_autoptr(GPtrArray) modules =
      tl_needed_modules_locate(path, input->folder, input->environment, NULL, NULL);
  if (tl_build_facts_static_openmp(path))
    add(review, TL_CHECK_STATIC_OPENMP, TL_SEVERITY_WARNING,
        TEXT(_("“%s” has an OpenMP runtime linked in statically. GCC’s cannot be seen that way: "
               "its regions are missing, and its threads seem to work while they spin."),
             name),
        g_strdup(_("Link the runtime dynamically.")));
  const TlNeededModule *openmp = NULL;
  for (unsigned i = 1; modules && i < modules->len; i++) {
    const TlNeededModule *module = modules->pdata[i];
    if (!module->path) {
      /* Not a refusal: the loader has the last word, and a launcher may set its path. */
      add(review, TL_CHECK_MISSING_LIBRARY,
          review->is_started ? TL_SEVERITY_ERROR : TL_SEVERITY_INFO,
          TEXT(_("“%s” needs the library %s, which was not found."), basename(module->needed_by),
               module->name),
          g_strdup(_("Install it, or add its folder to LD_LIBRARY_PATH.")));
    } else if (g_str_equal(module->name, "libc.so.6")) {
      check_glibc(review, name, path, module->path);
    } else if (is_openmp_runtime(module->name)) {
      if (openmp)
        add(review, TL_CHECK_OPENMP_RUNTIMES, TL_SEVERITY_WARNING,
            TEXT(_("“%s” loads two OpenMP runtimes, %s and %s, whose threads will compete for the "
                   "processors."),
                 name, openmp->name, module->name),
            g_strdup(_("Build all its parts with one compiler, or link them to one runtime.")));
      openmp = module;
    }
  }
}

static void check_build(Review *review, const char *name, const char *path) {
  if (tl_build_facts_thread_sanitizer(path))
    add(review, TL_CHECK_THREAD_SANITIZER, TL_SEVERITY_WARNING,
        TEXT(_("“%s” is built with ThreadSanitizer, which slows it many times over and adds waits "
               "of its own."),
             name),
        g_strdup(_("Build it without -fsanitize=thread.")));
  TlSymbolStatus symbols = tl_build_facts_symbols(path);
  if (symbols == TL_SYMBOLS_EXPORTS)
    add(review, TL_CHECK_STRIPPED, TL_SEVERITY_WARNING,
        TEXT(_("“%s” is stripped, so the result will show addresses instead of names and lines."),
             name),
        g_strdup(_("Build it with -g and do not strip it, or install its debug package.")));
  else if (symbols == TL_SYMBOLS_NAMES)
    add(review, TL_CHECK_NO_DEBUG_INFO, TL_SEVERITY_WARNING,
        TEXT(_("“%s” has no debug information, so the result will show no source lines."), name),
        g_strdup(_("Add -g when you build it, which does not slow it down.")));
  else if (tl_build_facts_unoptimised(path))
    add(review, TL_CHECK_UNOPTIMISED, TL_SEVERITY_WARNING,
        TEXT(_("“%s” is not optimised, so its timings may mislead."), name),
        g_strdup(_("Build it as you ship it, for example with -O2 -g.")));
}

static void check_elf(Review *review, const char *name, const char *path,
                      const TlElfHeaders *headers, bool is_interpreter) {
  if (!headers->runnable && review->is_started) {
    refuse(review, TL_CHECK_NOT_RUNNABLE, CANNOT_RUN,
           TEXT(_("“%s” is a library or an object file, not a program."), name),
           g_strdup(_("Record the program that uses it.")));
    return;
  }
  if (!check_architecture(review, name, headers))
    return;
  if (headers->runnable && !check_loader(review, name, headers))
    return;
  check_privileges(review, name, path);
  check_libraries(review, name, path);
  if (!review->is_launcher && !is_interpreter)
    check_build(review, name, path);
}

static bool check_runnable(Review *review, const char *name, const char *path) {
  g_autofree char *quoted = tl_shell_words_quote(path);
  if (!tl_host_test(path, G_FILE_TEST_IS_REGULAR))
    refuse(review, TL_CHECK_NOT_RUNNABLE, CANNOT_RUN,
           tl_host_test(path, G_FILE_TEST_IS_DIR)
               ? TEXT(_("“%s” is a folder, not a program."), name)
               : TEXT(_("“%s” is not a regular file."), name),
           g_strdup(_("Choose the program’s own file.")));
  else if (review->is_started && tl_host_access(path, X_OK) != 0)
    refuse(review, TL_CHECK_NOT_RUNNABLE, CANNOT_RUN,
           TEXT(_("“%s” lacks the permission to run."), name),
           TEXT(_("If it is a program or a script, run: chmod +x %s"), quoted));
  else
    return true;
  return false;
}

static void check_file(Review *review, const char *name, const char *path, unsigned depth);

static void check_script(Review *review, const char *name, const char *path,
                         const TlProgramFile *script, unsigned depth) {
  const TlReadinessInput *input = review->input;
  g_autofree char *quoted = tl_shell_words_quote(path);
  if (script->crlf) {
    refuse(review, TL_CHECK_SCRIPT, CANNOT_RUN,
           TEXT(_("“%s” has Windows (CRLF) line ends, which break its #! line."), name),
           TEXT(_("Save it with Unix line ends, or run: sed -i 's/\\r$//' %s"), quoted));
    return;
  }
  g_autofree char *interpreter =
      tl_needed_modules_find_program(script->interpreter, input->folder, input->environment);
  if (!interpreter)
    refuse(
        review, TL_CHECK_MISSING_INTERPRETER, NOT_FOUND,
        TEXT(_("“%s” needs the interpreter %s, which was not found."), name, script->interpreter),
        g_strdup(_("Install it, or correct the script’s #! line.")));
  else if (depth + 1 < TL_PROGRAM_FILE_MAX_DEPTH)
    check_file(review, script->interpreter, interpreter, depth + 1);
}

static void check_file(Review *review, const char *name, const char *path, unsigned depth) {
  if (!check_runnable(review, name, path))
    return;
  g_autoptr(TlProgramFile) file = tl_program_file_read(path);
  if (file->kind == TL_PROGRAM_ELF)
    check_elf(review, name, path, file->headers, depth > 0);
  else if (!review->is_started)
    return; /* only the launcher knows what it will do with the file */
  else if (file->kind == TL_PROGRAM_SCRIPT)
    check_script(review, name, path, file, depth);
  else if (file->kind == TL_PROGRAM_MARKED)
    refuse(review, TL_CHECK_SCRIPT, CANNOT_RUN,
           TEXT(_("“%s” starts with a byte order mark (BOM), which hides its #! line."), name),
           g_strdup(_("Save it as UTF-8 without a BOM.")));
  else if (file->kind == TL_PROGRAM_TEXT)
    add(review, TL_CHECK_SCRIPT, TL_SEVERITY_INFO,
        TEXT(_("“%s” has no #! line, so /bin/sh will run it."), name),
        g_strdup(_("If it needs another interpreter, name that on its first line.")));
  else if (file->kind == TL_PROGRAM_OTHER)
    refuse(review, TL_CHECK_NOT_RUNNABLE, CANNOT_RUN,
           TEXT(_("“%s” is neither a Linux program nor a script."), name),
           g_strdup(_("Record the program that opens it, with this file as an argument.")));
}

static void check_command(Review *review, const char *command) {
  const TlReadinessInput *input = review->input;
  const char *name = basename(command);
  if (review->is_started && tl_remote_command_is_client(name)) {
    g_autofree char *inside = tl_remote_command_to_record(name, input->arguments);
    add(review, TL_CHECK_ELSEWHERE, TL_SEVERITY_WARNING,
        TEXT(_("%s starts its program in a container or on another machine, so only %s itself "
               "would be recorded."),
             name, name),
        TEXT(_("Install Tautline there, and run there: %s"), inside));
  }
  g_autofree char *path =
      tl_needed_modules_find_program(command, input->folder, input->environment);
  g_autofree char *here = g_strconcat("./", command, NULL);
  g_autofree char *local = tl_needed_modules_find_program(here, input->folder, input->environment);
  if (path || (local && !review->is_started))
    check_file(review, command, path ? path : local, 0);
  else if (strchr(command, '/'))
    refuse(review, TL_CHECK_NOT_FOUND, NOT_FOUND, TEXT(_("“%s” was not found."), command),
           g_strdup(_("Check its path, and that it has been built.")));
  else
    refuse(review, TL_CHECK_NOT_FOUND, NOT_FOUND, TEXT(_("“%s” was not found on PATH."), command),
           local && *command ? TEXT(_("For the one in the working folder, write %s"), here)
                             : g_strdup(_("Check its name, or give its whole path.")));
}

static int compare_gravity(const void *left, const void *right) {
  const TlCheck *a = *(TlCheck *const *)left;
  const TlCheck *b = *(TlCheck *const *)right;
  return ((int)b->severity + b->prevents_launch) - ((int)a->severity + a->prevents_launch);
}

GPtrArray *tl_readiness_check(const TlReadinessInput *input) {
  GPtrArray *checks = g_ptr_array_new_with_free_func(free_check);
  if (input->launcher)
    check_command(&(Review){input, checks, .is_launcher = true, .is_started = true},
                  input->launcher);
  check_command(&(Review){input, checks, .is_started = !input->launcher}, input->program);
  g_ptr_array_sort(checks, compare_gravity);
  return checks;
}
