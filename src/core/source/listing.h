/* The best text there is for one frame of a stack: its source, or else its machine code. */
#pragma once

#include "core/model/run.h"

typedef struct {
  char *text;    /* valid UTF-8; NULL if there is neither */
  uint32_t line; /* the frame's, in text, from 1 */
  bool is_source;
  char *path;      /* of the source, if it is on this machine */
  bool changed;    /* the source is not what it was when the run was recorded */
  char *no_source; /* these two say why, in a translated sentence */
  char *no_code;
  TlFrameId caller; /* without source: the nearest caller that has some, or 0 */
} TlListing;

/* Reads files, so call it off the main thread. */
TlListing *tl_listing_new(const TlRun *run, TlStackId stack, TlFrameId frame);
void tl_listing_free(TlListing *listing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlListing, tl_listing_free)
