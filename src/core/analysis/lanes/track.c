/* Packed stretches, and notes of their running totals.
 *
 * A stretch is a head byte, its length in 1 to 8 bytes, then its value and other in 0, 1, 2 or 4
 * bytes each, all little-endian. The head's bits are 0-2 the channel, 3-5 the bytes of length less
 * one, and 6-7 an index into number_bytes.
 *
 * Notes are in memory, so a long track has them far apart. Then the stretches after each note are
 * headed by marks, which are notes that are kept with the bytes.
 */
#include "core/analysis/lanes/track.h"

#include <string.h>

#define LONGEST_STRETCH 17
#define PIECE (16 * 1024)
#define LONGEST_STRIDE 4096
#define MARK_STRIDE 64

static const uint8_t number_bytes[4] = {0, 1, 2, 4};
static const uint32_t number_masks[4] = {0, 0xff, 0xffff, 0xffffffff};

/* The totals up to an instant, and the stretches from there on. It fills one cache line, because
 * the total of TL_CHANNEL_NONE follows from the others. */
typedef struct {
  TlTime time[TL_N_CHANNELS - 1];
  uint64_t area;
  union {
    const uint8_t *bytes;
    size_t offset; /* in TlTrack.open, until that is kept */
  };
} Note;

typedef struct {
  TlTime at;
  Note note; /* its offset is from the first mark */
} Mark;

G_STATIC_ASSERT(PIECE + LONGEST_STRIDE * (LONGEST_STRETCH + sizeof(Mark) / MARK_STRIDE + 1) <=
                TL_SPILL_PIECE);

struct TlTrack {
  TlTime *times; /* of the notes, apart from them for a quicker search */
  Note *notes;   /* once sealed, the last is at the track's end and has no stretches */
  uint32_t n_notes;
  uint32_t stride;
  uint32_t n_marks; /* between two notes */
  uint32_t since_note, next_stop;
  uint32_t highest;
  TlTime end;
  bool only_mixes;

  TlMix totals;
  TlSpill *spill; /* NULL once sealed */
  uint8_t *open;
  size_t open_length, open_room;
  uint32_t kept_notes, note_room;
};

TlTrack *tl_track_new(TlSpill *spill, uint32_t stride) {
  TlTrack *track = g_new0(TlTrack, 1);
  track->spill = spill;
  track->stride = track->since_note = track->next_stop = CLAMP(stride, 1, LONGEST_STRIDE);
  track->n_marks = (track->stride - 1) / MARK_STRIDE;
  return track;
}

void tl_track_free(TlTrack *track) {
  if (!track)
    return;
  g_free(track->times);
  g_free(track->notes);
  g_free(track->open);
  g_free(track);
}

static void keep_open_bytes(TlTrack *track) {
  if (track->open_length == 0)
    return;
  const uint8_t *kept = tl_spill_keep(track->spill, track->open, track->open_length);
  for (; track->kept_notes < track->n_notes; track->kept_notes++)
    track->notes[track->kept_notes].bytes = kept + track->notes[track->kept_notes].offset;
  track->open_length = 0;
}

static void resize_notes(TlTrack *track, uint32_t room) {
  track->note_room = room;
  track->times = g_renew(TlTime, track->times, room);
  track->notes = g_renew(Note, track->notes, room);
}

static Note note_of(const TlTrack *track, size_t offset) {
  Note note = {.area = track->totals.area, .offset = offset};
  memcpy(note.time, track->totals.time + 1, sizeof note.time);
  return note;
}

static void add_note(TlTrack *track) {
  if (track->open_length >= PIECE)
    keep_open_bytes(track);
  if (track->n_notes == track->note_room)
    resize_notes(track, track->note_room * 2 + 2);
  track->notes[track->n_notes] = note_of(track, track->open_length);
  track->times[track->n_notes++] = track->end;
}

static inline void put(uint8_t *place, uint64_t number) {
  number = GUINT64_TO_LE(number);
  memcpy(place, &number, sizeof number);
}

static inline uint64_t get(const uint8_t *place) {
  uint64_t number;
  memcpy(&number, place, sizeof number);
  return GUINT64_FROM_LE(number);
}

static inline void mix_add(TlMix *mix, uint8_t channel, uint32_t value, TlTime length) {
  mix->time[channel] += length;
  mix->area += (uint64_t)length * value;
}

static inline bool is_full(const TlTrack *track) {
  return track->open_length + LONGEST_STRETCH + sizeof(uint64_t) > track->open_room;
}

G_NO_INLINE static void make_room(TlTrack *track) {
  if (track->since_note == track->stride) {
    add_note(track);
    track->since_note = 0;
    track->open_length += track->n_marks * sizeof(Mark);
  } else if (track->since_note == track->next_stop) {
    size_t marks = track->notes[track->n_notes - 1].offset;
    Mark mark = {track->end, note_of(track, track->open_length - marks)};
    memcpy(track->open + marks + (track->since_note / MARK_STRIDE - 1) * sizeof mark, &mark,
           sizeof mark);
  }
  track->next_stop = MIN((track->since_note / MARK_STRIDE + 1) * MARK_STRIDE, track->stride);
  if (is_full(track)) {
    track->open_room = track->open_length * 3 / 2 + 64;
    track->open = g_realloc(track->open, track->open_room);
  }
}

G_ALWAYS_INLINE static inline void add(TlTrack *track, TlTime end, uint8_t channel, uint32_t value,
                                       uint32_t other) {
  if (G_UNLIKELY(track->since_note == track->next_stop || is_full(track)))
    make_room(track);

  TlTime length = CLAMP(end, track->end, TL_TIME_MAX) - track->end;
  unsigned more_length = (unsigned)(63 - __builtin_clzll((uint64_t)length | 1)) / 8;
  uint32_t both = value | other;
  unsigned numbers = (unsigned)(both > 0) + (both > 0xff) + (both > 0xffff);
  size_t each = number_bytes[numbers];
  uint8_t *place = track->open + track->open_length;
  track->open_length += 2 + more_length + 2 * each;
  track->highest = MAX(track->highest, value);
  track->end += length;
  track->since_note++;
  mix_add(&track->totals, channel, value, length);

  *place = (uint8_t)(channel | more_length << 3 | numbers << 6);
  put(place + 1, (uint64_t)length);
  put(place + 2 + more_length, value | (uint64_t)other << (8 * each));
}

void tl_track_add(TlTrack *track, TlTime end, uint8_t channel, uint32_t value, uint32_t other) {
  add(track, end, channel, value, other);
}

void tl_track_place(TlTrack *track, const TlStretch *stretch) {
  if (stretch->end <= MAX(track->end, stretch->start))
    return;
  if (stretch->start > track->end)
    add(track, stretch->start, TL_CHANNEL_NONE, 0, 0);
  add(track, stretch->end, stretch->channel, stretch->value, stretch->other);
}

void tl_track_add_mix(TlTrack *track, TlTime end, const TlMix *mix, uint32_t highest) {
  track->only_mixes = true;
  add_note(track);
  TlTime rest = end - track->end;
  for (int i = 1; i < TL_N_CHANNELS; i++) {
    track->totals.time[i] += mix->time[i];
    rest -= mix->time[i];
  }
  track->totals.time[TL_CHANNEL_NONE] += rest;
  track->totals.area += mix->area;
  track->highest = MAX(track->highest, highest);
  track->end = end;
}

void tl_track_seal(TlTrack *track) {
  if (!track->spill)
    return;
  keep_open_bytes(track);
  add_note(track);
  resize_notes(track, track->n_notes);
  g_clear_pointer(&track->open, g_free);
  track->spill = NULL;
}

TlTime tl_track_end(const TlTrack *track) {
  return track ? track->end : 0;
}

TlTime tl_track_busy_time(const TlTrack *track) {
  return track ? track->end - track->totals.time[TL_CHANNEL_NONE] : 0;
}

uint32_t tl_track_highest_value(const TlTrack *track) {
  return track ? track->highest : 0;
}

/* Reading */

/* The last note from `from` on that is at or before time, else `from`. Quicker when it is near. */
static inline uint32_t find_note(const TlTrack *track, uint32_t from, uint32_t guess, TlTime time) {
  uint32_t count = MAX(guess, 1);
  for (; count < track->n_notes - from && track->times[from + count] <= time; count *= 2)
    from += count;
  for (count = MIN(count, track->n_notes - from); count > 1; count -= count / 2)
    from += track->times[from + count / 2] <= time ? count / 2 : 0;
  return from;
}

static inline TlTrackReader reader_at_note(const TlTrack *track, uint32_t note) {
  uint32_t after = track->only_mixes ? 0 : track->n_notes - 1 - note;
  TlTrackReader reader = {
      .track = track,
      .bytes = track->notes[note].bytes,
      .note = note,
      .left = after > 1 ? track->stride : after * track->since_note,
      .stretch.end = track->times[note],
  };
  if (after)
    reader.bytes += track->n_marks * sizeof(Mark);
  return reader;
}

static inline void unpack(TlTrackReader *reader) {
  unsigned head = reader->bytes[0], more_length = head >> 3 & 7, numbers = head >> 6;
  size_t each = number_bytes[numbers];
  uint64_t both = get(reader->bytes + 2 + more_length);
  TlStretch *stretch = &reader->stretch;
  stretch->start = stretch->end;
  stretch->end += (TlTime)(get(reader->bytes + 1) & UINT64_MAX >> (56 - 8 * more_length));
  stretch->value = (uint32_t)both & number_masks[numbers];
  stretch->other = (uint32_t)(both >> (8 * each)) & number_masks[numbers];
  stretch->channel = head & 7;
  reader->bytes += 2 + more_length + 2 * each;
  reader->left--;
}

const TlStretch *tl_track_read(TlTrackReader *reader) {
  if (reader->left == 0) {
    if (!reader->track || reader->track->only_mixes || reader->note + 2 >= reader->track->n_notes)
      return NULL;
    *reader = reader_at_note(reader->track, reader->note + 1);
  }
  unpack(reader);
  return &reader->stretch;
}

TlTrackReader tl_track_read_from(const TlTrack *track, TlTime time) {
  if (!track)
    return (TlTrackReader){0};
  TlTrackReader reader = reader_at_note(track, find_note(track, 0, track->n_notes, time));
  for (TlTrackReader ahead = reader; tl_track_read(&ahead) && ahead.stretch.end <= time;)
    reader = ahead;
  return reader;
}

TlStretch tl_track_at(const TlTrack *track, TlTime time) {
  TlTrackReader reader = tl_track_read_from(track, time);
  const TlStretch *stretch = tl_track_read(&reader);
  return stretch && time >= 0 ? *stretch : (TlStretch){.start = time, .end = time};
}

static inline void mix_add_between(TlMix *mix, const Note *first, const Note *last, TlTime length) {
  TlTime rest = length;
  for (int i = 0; i < TL_N_CHANNELS - 1; i++) {
    mix->time[i + 1] += last->time[i] - first->time[i];
    rest -= last->time[i] - first->time[i];
  }
  mix->time[TL_CHANNEL_NONE] += rest;
  mix->area += last->area - first->area;
}

static inline void mix_add_notes(TlMix *mix, const TlTrack *track, uint32_t from, uint32_t to) {
  mix_add_between(mix, &track->notes[from], &track->notes[to],
                  track->times[to] - track->times[from]);
}

static TlMix mix_until(const TlTrack *track, TlTime time) {
  TlMix mix = {0};
  if (!track)
    return mix;
  TlTrackReader reader = reader_at_note(track, find_note(track, 0, track->n_notes, time));
  mix_add_notes(&mix, track, 0, reader.note);
  for (const TlStretch *next; (next = tl_track_read(&reader)) && next->start < time;)
    mix_add(&mix, next->channel, next->value, MIN(next->end, time) - next->start);
  return mix;
}

TlMix tl_track_mix(const TlTrack *track, TlRange range) {
  TlMix mix = mix_until(track, range.end), before = mix_until(track, range.start);
  for (int i = 0; i < TL_N_CHANNELS; i++)
    mix.time[i] -= before.time[i];
  mix.area -= before.area;
  return mix;
}

bool tl_track_find(const TlTrack *track, TlTime time, uint8_t channel, bool forwards,
                   TlStretch *found) {
  g_assert(channel != TL_CHANNEL_NONE);
  /* The wanted stretch is the one in which the channel's total reaches this. */
  TlTime goal = forwards ? mix_until(track, time).time[channel] + 1
                         : mix_until(track, time + 1).time[channel];
  if (!track || track->only_mixes || goal == 0 || goal > track->totals.time[channel])
    return false;

  uint32_t note = 0;
  for (uint32_t count = track->n_notes; count > 1; count -= count / 2)
    note += track->notes[note + count / 2].time[channel - 1] < goal ? count / 2 : 0;
  TlTrackReader reader = reader_at_note(track, note);
  for (TlTime total = track->notes[note].time[channel - 1]; total < goal;) {
    unpack(&reader);
    if (reader.stretch.channel == channel)
      total += reader.stretch.end - reader.stretch.start;
  }
  *found = reader.stretch;
  return true;
}

/* Sampling */

typedef struct {
  TlSpanFunc func;
  void *data;
  TlTime grain;
  TlSpan crowd; /* the short stretches since the last span */
  TlTime
      boundary; /* where the crowd is cut. On a grid, so that panning does not make it shimmer. */
} Sampler;

static inline void start_crowd(Sampler *sampler, TlTime start) {
  sampler->crowd = (TlSpan){.stretch = {start, start, .channel = TL_CHANNEL_MIXED}};
  TlTime earliest = start + sampler->grain / 2;
  if (earliest - sampler->boundary > 4 * sampler->grain)
    sampler->boundary = earliest - earliest % sampler->grain;
  while (sampler->boundary <= earliest)
    sampler->boundary += sampler->grain;
}

static inline void end_crowd(Sampler *sampler) {
  if (sampler->crowd.stretch.end > sampler->crowd.stretch.start)
    sampler->func(&sampler->crowd, sampler->data);
}

static inline void grow_crowd(Sampler *sampler, TlTime end) {
  sampler->crowd.stretch.end = end;
  if (end >= sampler->boundary) {
    end_crowd(sampler);
    start_crowd(sampler, end);
  }
}

static inline void sample_stretch(Sampler *sampler, const TlStretch *stretch) {
  TlTime length = stretch->end - stretch->start;
  if (length < sampler->grain) {
    mix_add(&sampler->crowd.mix, stretch->channel, stretch->value, length);
    grow_crowd(sampler, stretch->end);
    return;
  }
  end_crowd(sampler);
  TlSpan span = {.stretch = *stretch};
  mix_add(&span.mix, stretch->channel, stretch->value, length);
  sampler->func(&span, sampler->data);
  start_crowd(sampler, stretch->end);
}

/* From one note to the next, a mark at a time. */
static void sample_closely(Sampler *sampler, const TlTrack *track, uint32_t note, TlRange range) {
  const uint8_t *marks = track->notes[note].bytes;
  TlTrackReader reader = reader_at_note(track, note);
  for (size_t at = 0; note + 3 < track->n_notes && at < track->n_marks * sizeof(Mark); at += 64)
    __builtin_prefetch(track->notes[note + 2].bytes + at);
  Mark from = {track->times[note], track->notes[note]}, to;
  from.note.offset = track->n_marks * sizeof(Mark);
  for (uint32_t left = reader.left, i = 0; left > 0 && from.at < range.end; i++, from = to) {
    reader.left = MIN(left, MARK_STRIDE);
    left -= reader.left;
    if (left > 0)
      memcpy(&to, marks + i * sizeof to, sizeof to);
    else
      to = (Mark){track->times[note + 1], track->notes[note + 1]};
    if (to.at <= range.start) {
      start_crowd(sampler, to.at);
      continue;
    }
    if (to.at - from.at < 2 * sampler->grain) {
      mix_add_between(&sampler->crowd.mix, &from.note, &to.note, to.at - from.at);
      grow_crowd(sampler, to.at);
      continue;
    }
    reader.bytes = marks + from.note.offset;
    reader.stretch.end = from.at;
    while (reader.left > 0 && reader.stretch.end < range.end) {
      unpack(&reader);
      sample_stretch(sampler, &reader.stretch);
    }
  }
}

void tl_track_sample(const TlTrack *track, TlRange range, TlTime grain, TlSpanFunc func,
                     void *data) {
  if (!track)
    return;
  Sampler sampler = {.func = func, .data = data, .grain = MAX(grain, 1)};
  const TlTime *times = track->times;
  uint32_t note = find_note(track, 0, track->n_notes, range.start), leap = 1;
  start_crowd(&sampler, times[note]);

  while (note + 1 < track->n_notes && times[note] < range.end) {
    if (times[note + 1] - times[note] < 2 * sampler.grain) {
      uint32_t to = find_note(track, note + 1, leap, sampler.boundary + sampler.grain / 2);
      leap = to - note;
      __builtin_prefetch(&track->notes[MIN(to + 4 * (size_t)leap, track->n_notes - 1)]);
      mix_add_notes(&sampler.crowd.mix, track, note, to);
      grow_crowd(&sampler, times[to]);
      note = to;
      continue;
    }
    if (G_UNLIKELY(track->only_mixes)) {
      end_crowd(&sampler);
      start_crowd(&sampler, times[note]);
      mix_add_notes(&sampler.crowd.mix, track, note, note + 1);
      grow_crowd(&sampler, times[++note]);
      continue;
    }
    sample_closely(&sampler, track, note++, range);
  }
  end_crowd(&sampler);
}
