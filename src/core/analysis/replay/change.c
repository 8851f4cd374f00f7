/* The changes that make work shorter or longer. Each multiplies two factors for every act. */
#include "core/analysis/replay/change.h"

#define EACH_THREAD(id, script) for (TlThreadId id = 1; (id) < (script)->run->threads->len; (id)++)
#define ACTS(script, id) ((const TlAct *)(script)->acts[id]->data)

bool tl_change_applies(TlChangeKind kind, TlObjectType type) {
  if (kind == TL_CHANGE_BALANCE)
    return type == TL_OBJECT_REGION || type == TL_OBJECT_BARRIER;
  return kind == TL_CHANGE_REMOVE || tl_object_type_is_lock(type);
}

static void scale(const TlScript *script, float **pace, TlThreadId thread, guint act, double work,
                  double pause) {
  if (!pace[thread]) {
    pace[thread] = g_new0(float, 2 * (size_t)script->acts[thread]->len);
    for (size_t i = 0; i < 2 * (size_t)script->acts[thread]->len; i++)
      pace[thread][i] = 1;
  }
  pace[thread][2 * (size_t)act] *= (float)work;
  pace[thread][2 * (size_t)act + 1] *= (float)pause;
}

static void shorten(const TlScript *script, float **pace, const TlChange *change) {
  EACH_THREAD(id, script) {
    int depth = 0;
    for (guint i = 0; i < script->acts[id]->len; i++) {
      const TlAct *act = &ACTS(script, id)[i];
      if (depth > 0)
        scale(script, pace, id, i, 1 / change->amount, 1 / change->amount);
      if (act->object == change->id)
        depth += tl_act_holds(act);
    }
  }
}

typedef struct {
  double busy, threads;
} Phase;

/* A phase is what threads do from one meeting, or from entering the region, to the next. */
static void balance(const TlScript *script, float **pace, const TlChange *change) {
  g_autoptr(GArray) phases = g_array_new(false, true, sizeof(Phase));
  for (int pass = 0; pass < 2; pass++) {
    EACH_THREAD(id, script) {
      double busy = 0;
      for (guint i = 0, first = 0, round = 0; i < script->acts[id]->len; i++) {
        const TlAct *act = &ACTS(script, id)[i];
        busy += act->work + (act->kind == TL_ACT_PAUSE ? act->delay : 0);
        if (act->object != change->id || (act->kind != TL_ACT_MEET && act->kind != TL_ACT_ENTER))
          continue;
        if (act->kind == TL_ACT_MEET) {
          round++;
          g_array_set_size(phases, MAX(phases->len, round));
          Phase *phase = &g_array_index(phases, Phase, round - 1);
          if (pass == 0)
            *phase = (Phase){phase->busy + busy, phase->threads + 1};
          for (double factor = phase->busy / phase->threads / MAX(busy, 1); pass && first <= i;
               first++)
            scale(script, pace, id, first, factor, factor);
        }
        first = i + 1;
        busy = 0;
      }
    }
  }
}

bool tl_change_stack_calls(const TlRun *run, TlStackId stack, const char *function) {
  uint32_t depth;
  const TlFrameId *frames = tl_run_stack_frames(run, stack, &depth);
  for (uint32_t i = 0; i < depth; i++) {
    const char *name = tl_run_frame(run, frames[i])->function;
    if (!name || !g_str_has_suffix(name, function))
      continue;
    size_t before = strlen(name) - strlen(function);
    if (before == 0 || name[before - 1] == ':')
      return true;
  }
  return false;
}

typedef struct {
  double inside, all;
} Share;

static Share *share_of(GHashTable *shares, const TlAct *act) {
  Share *share = g_hash_table_lookup(shares, GSIZE_TO_POINTER(tl_act_key(act)));
  if (!share)
    g_hash_table_insert(shares, GSIZE_TO_POINTER(tl_act_key(act)), share = g_new0(Share, 1));
  return share;
}

/* Work with this many samples of its own is judged by those, and the rest with all of its kind. */
#define ENOUGH_SAMPLES 8

static void speed_up(const TlScript *script, float **pace, const TlChange *change) {
  const TlRun *run = script->run;
  g_autofree bool *calls = g_new(bool, run->stacks->len);
  for (TlStackId stack = 0; stack < run->stacks->len; stack++)
    calls[stack] = tl_change_stack_calls(run, stack, change->function);
  g_autoptr(GHashTable) shares = g_hash_table_new_full(NULL, NULL, NULL, g_free);

  for (int pass = 0; pass < 2; pass++) {
    EACH_THREAD(id, script) {
      g_auto(TlCursor) marks = tl_cursor_at(tl_run_stream(run, TL_STREAM_MARKS, id), -1);
      const TlMark *mark = tl_cursor_next(&marks);
      for (guint i = 0; i < script->acts[id]->len; i++) {
        const TlAct *act = &ACTS(script, id)[i];
        Share own = {0};
        for (; mark && mark->time <= act->time; mark = tl_cursor_next(&marks))
          if (mark->kind == TL_MARK_SAMPLE)
            own = (Share){own.inside + calls[mark->stack], own.all + 1};
        if (pass == 0 && own.all == 0)
          continue;
        Share *kind = share_of(shares, act);
        if (pass == 0) {
          *kind = (Share){kind->inside + own.inside, kind->all + own.all};
          continue;
        }
        own = own.all >= ENOUGH_SAMPLES ? own : *kind;
        double inside = own.all > 0 ? own.inside / own.all : calls[act->stack];
        scale(script, pace, id, i, 1 - inside + inside / change->amount,
              calls[act->stack] ? 1 / change->amount : 1);
      }
    }
  }
}

float **tl_change_pace(const TlScript *script, const GArray *changes) {
  float **pace = g_new0(float *, script->run->threads->len);
  for (guint i = 0; changes && i < changes->len; i++) {
    const TlChange *change = &g_array_index(changes, TlChange, i);
    if (change->kind == TL_CHANGE_SHORTEN)
      shorten(script, pace, change);
    else if (change->kind == TL_CHANGE_BALANCE)
      balance(script, pace, change);
    else if (change->kind == TL_CHANGE_FASTER)
      speed_up(script, pace, change);
    for (guint act = 0;
         change->kind == TL_CHANGE_FASTER_THREAD && act < script->acts[change->id]->len; act++)
      scale(script, pace, change->id, act, 1 / change->amount, 1 / change->amount);
  }
  return pace;
}

void tl_change_pace_free(const TlScript *script, float **pace) {
  for (TlThreadId id = 0; id < script->run->threads->len; id++)
    g_free(pace[id]);
  g_free(pace);
}
