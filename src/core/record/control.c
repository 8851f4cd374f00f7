/* The lines that the window and the recorder exchange. */
#include "core/record/control.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#define PROGRESS_FORMAT "(ubxuuuttdi)"

TlControl *tl_control_new(int socket) {
  fcntl(socket, F_SETFD, FD_CLOEXEC);
  TlControl *control = g_new(TlControl, 1);
  *control = (TlControl){socket, g_string_new(NULL)};
  return control;
}

void tl_control_free(TlControl *control) {
  if (control->socket >= 0)
    close(control->socket);
  g_string_free(control->received, true);
  g_free(control);
}

void tl_control_send(TlControl *control, const char *verb, const char *text) {
  if (!control)
    return;
  g_autofree char *escaped = g_strescape(text, NULL);
  g_autofree char *line = g_strconcat(verb, " ", escaped, "\n", NULL);
  for (const char *rest = line; *rest;) {
    ssize_t sent = send(control->socket, rest, strlen(rest), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR)
      return;
    rest += MAX(sent, 0);
  }
}

void tl_control_send_progress(TlControl *control, const TlRecordingProgress *progress) {
  if (!control || poll(&(struct pollfd){control->socket, POLLOUT, 0}, 1, 0) != 1)
    return;
  g_autoptr(GVariant) tuple =
      g_variant_new(PROGRESS_FORMAT, progress->phase, progress->paused, progress->elapsed,
                    progress->threads, progress->active, progress->cpus, progress->waits,
                    progress->bytes, progress->imported, progress->exit_status);
  g_autofree char *text = g_variant_print(tuple, false);
  tl_control_send(control, "progress", text);
}

void tl_control_parse_progress(const char *text, TlRecordingProgress *progress) {
  g_autoptr(GVariant) tuple =
      g_variant_parse(G_VARIANT_TYPE(PROGRESS_FORMAT), text, NULL, NULL, NULL);
  if (!tuple)
    return;
  gboolean paused = false;
  g_variant_get(tuple, PROGRESS_FORMAT, &progress->phase, &paused, &progress->elapsed,
                &progress->threads, &progress->active, &progress->cpus, &progress->waits,
                &progress->bytes, &progress->imported, &progress->exit_status);
  progress->paused = paused;
}

static bool read_more(TlControl *control, bool wait) {
  if (control->socket < 0)
    return false;
  char buffer[4096];
  ssize_t length =
      TEMP_FAILURE_RETRY(recv(control->socket, buffer, sizeof buffer, wait ? 0 : MSG_DONTWAIT));
  if (length > 0) {
    g_string_append_len(control->received, buffer, length);
  } else if (length == 0 || errno != EAGAIN) {
    close(control->socket);
    control->socket = -1;
  }
  return length > 0;
}

char **tl_control_receive(TlControl *control, bool wait) {
  char *end = NULL;
  while (!(end = strchr(control->received->str, '\n')))
    if (!read_more(control, wait))
      return NULL;
  *end = '\0';
  const char *line = control->received->str;
  size_t verb = strcspn(line, " ");
  char **parts = g_new0(char *, 3);
  parts[0] = g_strndup(line, verb);
  parts[1] = g_strcompress(line + verb + (line[verb] != '\0'));
  g_string_erase(control->received, 0, end + 1 - line);
  return parts;
}
