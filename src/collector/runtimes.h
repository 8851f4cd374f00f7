/* Finds the library that a call would have reached without us, for runtimes that a program need not
 * link: a plug-in may bring its own, and two plug-ins different ones. */
#pragma once

#include "collector/modules.h"

/* Any of a runtime's functions. Integers and pointers are passed alike, and spare ones ignored. */
typedef uintptr_t Word;
#define TL_WORDS                                                                                   \
  Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h, Word i, Word j, Word k, Word l
#define TL_PASS a, b, c, d, e, f, g, h, i, j, k, l
typedef Word (*TlForward)(TL_WORDS);

#define TL_MOST_FORWARDS 64
#define TL_MOST_RUNTIMES 16

typedef struct {
  const struct link_map *map;
  TlForward functions[TL_MOST_FORWARDS]; /* in the order of the family's names; NULL if missing */
} TlRuntime;

typedef struct {
  const char *const *names; /* the first is one that every such runtime has; NULL ends them */
  TlRuntime runtimes[TL_MOST_RUNTIMES];
  _Atomic uint32_t n_runtimes;
  _Atomic uint64_t
      users[256]; /* a check of a module and tl_modules_closes, above 1 + its runtime */
} TlFamily;

/* The runtime that the code at address calls. The first time, this takes the loader's lock; but if
 * that code would use likely, which may be NULL, it does not. */
__attribute__((visibility("hidden"))) const TlRuntime *
tl_runtimes_find(TlFamily *family, uintptr_t address, const TlRuntime *likely);
