/* Attends a running target. */
#include "config.h"

#include "core/record/watch.h"

#include "core/record/process-tree.h"
#include "core/record/sampler.h"

#include <glib/gi18n.h>
#include <poll.h>
#include <sys/wait.h>

#define NEVER TL_TIME_MAX
#define PROGRESS_PERIOD (100 * TL_MILLISECOND)
/* A signal sent to our whole process group has reached the target already, and we cannot tell
 * that from one sent to us alone. A target that it ends within this time gets no second one. */
#define FORWARD_DELAY (200 * TL_MILLISECOND)
#define NOTICE_DELAY TL_SECOND
#define TIME_TO_END (5 * TL_SECOND)
#define KILL_PERIOD (100 * TL_MILLISECOND)
#define MOST_NAMED 4

typedef enum {
  TIMER_RESUME,
  TIMER_DURATION,
  TIMER_FORWARD,
  TIMER_NOTICE,
  TIMER_TERMINATE,
  TIMER_KILL,
  TIMER_PROGRESS,
  N_TIMERS,
} Timer;

typedef struct {
  TlWatch given;
  int64_t started;
  TlTime timers[N_TIMERS];
  int forwarded; /* the signal that TIMER_FORWARD passes on */
  unsigned interrupts;
  bool target_ended, lets_go;
} Watcher;

static TlTime now(const Watcher *watcher) {
  return (g_get_monotonic_time() - watcher->started) * TL_MICROSECOND;
}

/* Never puts a timer off. */
static void schedule(Watcher *watcher, Timer timer, TlTime delay) {
  TlTime time = now(watcher) + delay;
  watcher->timers[timer] = MIN(watcher->timers[timer], time);
}

static void signal_tree(const Watcher *watcher, int number) {
  g_autoptr(GArray) tree = tl_process_tree_list(watcher->given.strangers);
  /* Not from the list, so that it is reached even without /proc. */
  if (!watcher->target_ended)
    kill(watcher->given.target, number);
  for (unsigned i = 0; i < tree->len; i++) {
    pid_t pid = g_array_index(tree, TlTreeProcess, i).pid;
    if (pid > 1 && (watcher->target_ended || pid != watcher->given.target))
      kill(pid, number);
  }
}

static void note_ending(Watcher *watcher, TlEnding ending) {
  if (watcher->given.notes->ending == TL_ENDING_UNSEEN)
    watcher->given.notes->ending = ending;
}

static bool is_stopping(const Watcher *watcher) {
  return watcher->given.progress->phase == TL_PHASE_STOPPING;
}

static void stop(Watcher *watcher, TlEnding ending, TlTime delay) {
  if (is_stopping(watcher))
    return;
  note_ending(watcher, ending);
  watcher->given.progress->phase = TL_PHASE_STOPPING;
  schedule(watcher, TIMER_TERMINATE, delay);
  schedule(watcher, TIMER_KILL, delay + TIME_TO_END);
}

static void set_paused(Watcher *watcher, bool paused) {
  watcher->timers[TIMER_RESUME] = NEVER;
  if (watcher->given.progress->paused == paused)
    return;
  watcher->given.progress->paused = paused;
  tl_arena_set_paused(watcher->given.arena, paused);
  watcher->given.say(paused ? _("Recording is paused.") : _("Recording now."));
}

static void forward(Watcher *watcher, TlSignal signal) {
  if (signal.from_terminal && signal.number != SIGHUP)
    return;
  watcher->forwarded = signal.number;
  schedule(watcher, TIMER_FORWARD, FORWARD_DELAY);
}

/* The first is the target's to handle, the second ends it, and the third kills it. */
static void interrupt(Watcher *watcher, TlSignal signal) {
  bool ignored = sigismember(&watcher->given.signals->ignored, SIGINT);
  if (is_stopping(watcher)) {
    schedule(watcher, TIMER_KILL, 0);
  } else if (watcher->interrupts++ > 0 || watcher->target_ended || ignored) {
    stop(watcher, TL_ENDING_STOPPED, 0);
  } else {
    note_ending(watcher, TL_ENDING_STOPPED);
    forward(watcher, signal);
    schedule(watcher, TIMER_NOTICE, NOTICE_DELAY);
  }
}

static void take_signals(Watcher *watcher) {
  for (TlSignal signal; (signal = tl_signals_next(watcher->given.signals)).number != 0;) {
    if (signal.number == SIGINT)
      interrupt(watcher, signal);
    else if (signal.number == SIGTERM)
      stop(watcher, TL_ENDING_STOPPED, FORWARD_DELAY);
    else if (signal.number == SIGUSR1 || signal.number == SIGUSR2)
      set_paused(watcher, signal.number == SIGUSR1);
    else if (signal.number == TL_SIGNAL_FINISH)
      watcher->lets_go = true;
    else
      forward(watcher, signal);
  }
}

static void take_commands(Watcher *watcher) {
  TlControl *control = watcher->given.control;
  for (char **line; control && (line = tl_control_receive(control, false)); g_strfreev(line)) {
    if (g_str_equal(line[0], "stop"))
      stop(watcher, TL_ENDING_STOPPED, 0);
    else
      set_paused(watcher, g_str_equal(line[0], "pause"));
    schedule(watcher, TIMER_PROGRESS, 0);
  }
}

static void say_what_is_awaited(const Watcher *watcher) {
  g_autoptr(GArray) tree = tl_process_tree_list(watcher->given.strangers);
  g_autoptr(GString) names = g_string_new(NULL);
  for (unsigned i = 0; i < MIN(tree->len, MOST_NAMED); i++) {
    const TlTreeProcess *process = &g_array_index(tree, TlTreeProcess, i);
    g_string_append_printf(names, "%s%s (%d)", i > 0 ? ", " : "", process->name, process->pid);
  }
  if (tree->len > MOST_NAMED)
    g_string_append(names, ", …");
  g_autofree char *line = g_strdup_printf(
      ngettext("The program has ended. Waiting for %u process that it started: %s.",
               "The program has ended. Waiting for %u processes that it started: %s.", tree->len),
      tree->len, names->str);
  watcher->given.say(line);
  if (!watcher->given.control)
    watcher->given.say(_("Press Ctrl+C to end what is left and keep the run."));
}

static void send_progress(const Watcher *watcher) {
  TlArenaProgress figures = tl_arena_progress(watcher->given.arena);
  TlRecordingProgress *progress = watcher->given.progress;
  progress->elapsed = figures.elapsed;
  progress->threads = figures.threads;
  progress->active = figures.active;
  progress->waits = figures.waits;
  progress->bytes = figures.bytes;
  tl_control_send_progress(watcher->given.control, progress);
}

static void fire(Watcher *watcher, Timer timer) {
  switch (timer) {
  case TIMER_RESUME:
    set_paused(watcher, false);
    break;
  case TIMER_DURATION:
    stop(watcher, TL_ENDING_DURATION, 0);
    break;
  case TIMER_FORWARD:
    signal_tree(watcher, watcher->forwarded);
    break;
  case TIMER_NOTICE:
    if (is_stopping(watcher))
      break;
    if (watcher->target_ended)
      say_what_is_awaited(watcher);
    else
      watcher->given.say(_("The program is still running. Press Ctrl+C again to end it."));
    break;
  case TIMER_TERMINATE:
    signal_tree(watcher, SIGTERM);
    /* A suspended process would not act on it. */
    signal_tree(watcher, SIGCONT);
    break;
  case TIMER_KILL:
    signal_tree(watcher, SIGKILL);
    schedule(watcher, TIMER_KILL, KILL_PERIOD);
    break;
  default:
    send_progress(watcher);
    if (watcher->given.control && watcher->given.control->socket >= 0)
      schedule(watcher, TIMER_PROGRESS, PROGRESS_PERIOD);
  }
}

/* Returns the time until the next is due. */
static TlTime fire_timers(Watcher *watcher) {
  TlTime next = NEVER;
  for (Timer timer = 0; timer < N_TIMERS; timer++) {
    if (watcher->timers[timer] <= now(watcher)) {
      watcher->timers[timer] = NEVER;
      fire(watcher, timer);
    }
    next = MIN(next, watcher->timers[timer]);
  }
  return next - now(watcher);
}

static void note_target_ended(Watcher *watcher, int status) {
  watcher->target_ended = true;
  watcher->given.notes->exit_status =
      WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
  if (WIFSIGNALED(status))
    note_ending(watcher, TL_ENDING_SIGNAL);
  /* What it leaves behind may be busy with the same Ctrl+C, or may never have had it. */
  if (watcher->interrupts > 0)
    stop(watcher, TL_ENDING_STOPPED, NOTICE_DELAY);
  if (!is_stopping(watcher))
    watcher->given.progress->phase = TL_PHASE_LINGERING;
  schedule(watcher, TIMER_NOTICE, NOTICE_DELAY);
}

/* Returns whether anything is left to wait for. */
static bool reap(Watcher *watcher) {
  const GArray *strangers = watcher->given.strangers;
  int status = 0;
  pid_t pid = 0;
  bool reaped = false;
  while ((pid = waitpid(-1, &status, WNOHANG)) > 0) {
    reaped = true;
    tl_arena_note_exit(watcher->given.arena, pid);
    if (pid == watcher->given.target && !watcher->target_ended)
      note_target_ended(watcher, status);
  }
  if (pid < 0)
    return false;
  if (!watcher->target_ended || !reaped || strangers->len == 0)
    return true;
  g_autoptr(GArray) tree = tl_process_tree_list(strangers);
  return tree->len > 0;
}

void tl_watch_run(const TlWatch *watch) {
  const TlActivity *activity = watch->notes->activity;
  Watcher watcher = {.given = *watch, .started = g_get_monotonic_time()};
  for (Timer timer = 0; timer < N_TIMERS; timer++)
    watcher.timers[timer] = NEVER;
  if (activity->delay > 0)
    schedule(&watcher, TIMER_RESUME, activity->delay);
  if (activity->duration > 0)
    schedule(&watcher, TIMER_DURATION, activity->duration);
  schedule(&watcher, TIMER_PROGRESS, 0);
  watch->progress->phase = TL_PHASE_RUNNING;

  g_autoptr(TlSampler) sampler =
      tl_sampler_new(watch->arena, watch->target, watch->strangers, watch->sampling);
  for (TlTime drain_at = 0, pause = 0;;) {
    take_signals(&watcher);
    take_commands(&watcher);
    if (!reap(&watcher) || watcher.lets_go)
      break;
    TlTime timer_ms = fire_timers(&watcher) / TL_MILLISECOND + 1;
    unsigned sample_ms = tl_sampler_poll(sampler);
    /* Draining early costs less than waking again, which takes a processor from the target. */
    if (now(&watcher) >= drain_at - pause / 2) {
      pause = tl_arena_drain(watch->arena) * TL_MILLISECOND;
      drain_at = now(&watcher) + pause;
    }
    TlTime drain_ms = CLAMP((drain_at - now(&watcher)) / TL_MILLISECOND, 1, sample_ms);
    struct pollfd inputs[] = {
        {watch->signals->fd, POLLIN, 0},
        {watch->control ? watch->control->socket : -1, POLLIN, 0},
    };
    poll(inputs, G_N_ELEMENTS(inputs), (int)CLAMP(timer_ms, 0, drain_ms));
  }
  tl_sampler_finish(sampler);
  note_ending(&watcher, watcher.lets_go ? TL_ENDING_LET_GO : TL_ENDING_BY_ITSELF);
  send_progress(&watcher);
}
