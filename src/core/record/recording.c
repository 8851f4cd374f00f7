/* A run of `tautline record` as the window sees it. */
#include "config.h"

#include "core/record/recording.h"

#include "core/record/activity-check.h"
#include "core/record/activity-file.h"
#include "core/record/installation.h"
#include "core/record/private-folder.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#define CONTROL_FD 3
#define LOOK_PERIOD_MS 50
/* Of a flood of output, only this much of the latest is passed on at each look. */
#define MOST_OUTPUT (64 * 1024)

struct _TlRecording {
  GObject parent;
  TlControl *control;
  TlRecordingProgress progress;
  char *result;
  GError *error;
  int32_t recorder;
  bool answered; /* the recorder has said how it ended */
  /* A file without a name. With a pipe, the window's death would be the target's too. */
  int output;
  off_t output_read;
  unsigned timer;
};

G_DEFINE_FINAL_TYPE(TlRecording, tl_recording, G_TYPE_OBJECT)

enum {
  CHANGED,
  OUTPUT,
  FINISHED,
  N_SIGNALS
};
static unsigned signals[N_SIGNALS];

/* How many bytes at the end begin a character that is not all there yet. */
static size_t unfinished_character(const char *text, size_t length) {
  for (size_t back = 1; back <= MIN(length, 3); back++)
    if (g_utf8_get_char_validated(text + length - back, (gssize)back) == (gunichar)-2 &&
        (unsigned char)text[length - back] >= 0xC0)
      return back;
  return 0;
}

static void pass_output(TlRecording *self, bool last) {
  struct stat status;
  if (fstat(self->output, &status) != 0 || status.st_size == self->output_read)
    return;
  /* A shell's "> /dev/stderr" empties the file. */
  off_t from = status.st_size < self->output_read ? 0 : self->output_read;
  bool skipped = status.st_size - from > MOST_OUTPUT;
  if (skipped)
    from = status.st_size - MOST_OUTPUT;
  g_autofree char *bytes = g_malloc(MOST_OUTPUT);
  ssize_t length = pread(self->output, bytes, MOST_OUTPUT, from);
  if (length > 0 && !last)
    length -= (ssize_t)unfinished_character(bytes, (size_t)length);
  if (length <= 0)
    return;
  self->output_read = from + length;
  fallocate(self->output, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, self->output_read);
  g_autofree char *valid = g_utf8_make_valid(bytes, length);
  g_autofree char *text = g_strconcat(skipped ? "\n…" : "", valid, NULL);
  g_signal_emit(self, signals[OUTPUT], 0, text);
}

static void take_line(TlRecording *self, const char *verb, const char *text) {
  if (g_str_equal(verb, "progress")) {
    tl_control_parse_progress(text, &self->progress);
    g_signal_emit(self, signals[CHANGED], 0);
    return;
  }
  self->answered = true;
  if (g_str_equal(verb, "result"))
    tl_activity_set_text(&self->result, text);
  else if (!self->error)
    tl_launch_fail(&self->error, TL_LAUNCH_ERROR_FAILED, "%s", text);
}

static gboolean look(void *data) {
  /* A handler may drop the last other reference. */
  g_autoptr(TlRecording) self = g_object_ref(data);
  for (char **line; (line = tl_control_receive(self->control, false)); g_strfreev(line))
    take_line(self, line[0], line[1]);
  bool finished = self->control->socket < 0;
  pass_output(self, finished);
  if (!finished)
    return G_SOURCE_CONTINUE;
  if (!self->answered)
    tl_launch_fail(&self->error, TL_LAUNCH_ERROR_FAILED,
                   _("The recorder ended unexpectedly. What it had recorded can be recovered."));
  self->timer = 0;
  g_signal_emit(self, signals[FINISHED], 0);
  return G_SOURCE_REMOVE;
}

static void tl_recording_finalize(GObject *object) {
  TlRecording *self = TL_RECORDING(object);
  g_clear_handle_id(&self->timer, g_source_remove);
  g_clear_pointer(&self->control, tl_control_free);
  g_clear_error(&self->error);
  g_free(self->result);
  if (self->output >= 0)
    close(self->output);
  G_OBJECT_CLASS(tl_recording_parent_class)->finalize(object);
}

static void tl_recording_class_init(TlRecordingClass *class) {
  G_OBJECT_CLASS(class)->finalize = tl_recording_finalize;
  signals[CHANGED] = g_signal_new("changed", TL_TYPE_RECORDING, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 0);
  signals[OUTPUT] = g_signal_new("output", TL_TYPE_RECORDING, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 1, G_TYPE_STRING);
  signals[FINISHED] = g_signal_new("finished", TL_TYPE_RECORDING, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                   NULL, G_TYPE_NONE, 0);
}

static void tl_recording_init(TlRecording *self) {
  self->output = -1;
  self->progress.exit_status = -1;
}

/* So that Ctrl+C or a hang-up in the window's terminal reaches the window alone. */
static void leave_session(void *data) {
  setsid();
}

static bool start_recorder(TlRecording *self, GStrvBuilder *command, GError **error) {
  g_strv_builder_add_many(command, "record", "--control", G_STRINGIFY(CONTROL_FD), "--output",
                          self->result, NULL);
  g_auto(GStrv) words = g_strv_builder_end(command);
  g_autofree char *folder = tl_private_folder_make("output", "", error);
  if (!folder)
    return false;
  g_autofree char *path = g_build_filename(folder, "XXXXXX", NULL);
  self->output = g_mkstemp_full(path, O_RDWR | O_APPEND | O_CLOEXEC, 0600);
  int sockets[2];
  if (self->output < 0 || unlink(path) != 0 ||
      socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0)
    return tl_launch_fail(error, TL_LAUNCH_ERROR_FAILED, _("Cannot start “%s”: %s."), words[0],
                          g_strerror(errno));
  self->control = tl_control_new(sockets[0]);

  g_autoptr(GSubprocessLauncher) launcher =
      g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDERR_MERGE);
  g_subprocess_launcher_set_child_setup(launcher, leave_session, NULL, NULL);
  g_subprocess_launcher_take_stdout_fd(launcher, fcntl(self->output, F_DUPFD_CLOEXEC, 0));
  g_subprocess_launcher_take_fd(launcher, sockets[1], CONTROL_FD);
  g_autoptr(GSubprocess) child =
      g_subprocess_launcher_spawnv(launcher, (const char *const *)words, error);
  const char *pid = child ? g_subprocess_get_identifier(child) : NULL;
  self->recorder = pid ? (int32_t)g_ascii_strtoll(pid, NULL, 10) : 0;
  return child != NULL;
}

int32_t tl_recording_get_recorder(TlRecording *self) {
  return self->recorder;
}

TlRecording *tl_recording_start(const TlActivity *activity, const char *result, GError **error) {
  g_autoptr(TlRecording) self = g_object_new(TL_TYPE_RECORDING, NULL);
  self->result = g_strdup(result);
  g_autoptr(GStrvBuilder) command = tl_installation_command(CONTROL_FD, error);
  if (!command || !tl_activity_check(activity, error) || !start_recorder(self, command, error))
    return NULL;
  /* Not as options: any user can read those, and variables may hold secrets. */
  g_autofree char *text = tl_activity_file_print(activity, "/");
  tl_control_send(self->control, "activity", text);
  self->timer = g_timeout_add(LOOK_PERIOD_MS, look, self);
  return g_steal_pointer(&self);
}

const TlRecordingProgress *tl_recording_get_progress(TlRecording *recording) {
  return &recording->progress;
}

const char *tl_recording_get_result(TlRecording *recording) {
  return recording->result;
}

const GError *tl_recording_get_error(TlRecording *recording) {
  return recording->error;
}

void tl_recording_set_paused(TlRecording *recording, bool paused) {
  tl_control_send(recording->control, paused ? "pause" : "resume", "");
}

void tl_recording_stop(TlRecording *recording) {
  tl_control_send(recording->control, "stop", "");
}
