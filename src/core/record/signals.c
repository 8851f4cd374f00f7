/* The recorder's signals. They are blocked and read, never handled or ignored, so that the target
 * inherits the dispositions that the recorder did. */
#include "config.h"

#include "core/record/signals.h"

#include "core/record/activity-check.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <sys/signalfd.h>
#include <unistd.h>

static const int taken[] = {SIGCHLD, SIGHUP,  SIGINT,  SIGQUIT, SIGTERM,
                            SIGUSR1, SIGUSR2, SIGPIPE, SIGXFSZ, TL_SIGNAL_FINISH};

bool tl_signals_take(TlSignals *signals, GError **error) {
  /* A second run of one recorder must give its target what the first found. */
  static TlSignals first = {.fd = -1};
  if (first.fd >= 0) {
    *signals = first;
    return true;
  }
  sigset_t mask;
  sigemptyset(&mask);
  sigemptyset(&signals->ignored);
  for (size_t i = 0; i < G_N_ELEMENTS(taken); i++) {
    struct sigaction action;
    sigaddset(&mask, taken[i]);
    if (sigaction(taken[i], NULL, &action) == 0 && action.sa_handler == SIG_IGN)
      sigaddset(&signals->ignored, taken[i]);
  }
  /* While it is ignored, the kernel throws exit statuses away. */
  signal(SIGCHLD, SIG_DFL);
  sigprocmask(SIG_BLOCK, &mask, &signals->original_mask);
  signals->fd = signalfd(-1, &mask, SFD_CLOEXEC | SFD_NONBLOCK);
  first = *signals;
  return signals->fd >= 0 || tl_launch_fail(error, TL_LAUNCH_ERROR_FAILED,
                                            _("Cannot watch for signals: %s."), g_strerror(errno));
}

void tl_signals_give_back(const TlSignals *signals) {
  if (sigismember(&signals->ignored, SIGCHLD))
    signal(SIGCHLD, SIG_IGN);
  sigprocmask(SIG_SETMASK, &signals->original_mask, NULL);
}

TlSignal tl_signals_next(const TlSignals *signals) {
  struct signalfd_siginfo info;
  while (read(signals->fd, &info, sizeof info) == sizeof info) {
    TlSignal next = {(int)info.ssi_signo, info.ssi_code == SI_KERNEL};
    if (next.number == SIGCHLD || next.number == SIGPIPE || next.number == SIGXFSZ)
      continue;
    /* A background job lets Ctrl+C pass, and nohup a hang-up. */
    if (!sigismember(&signals->ignored, next.number) ||
        (!next.from_terminal && next.number != SIGHUP))
      return next;
  }
  return (TlSignal){0};
}
