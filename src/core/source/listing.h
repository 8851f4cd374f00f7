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
  TlFrameId caller;  /* without source: the nearest caller that has some, or 0 */
  const char *file;  /* of source: as its frames name it */
  TlModuleId module; /* of machine code, with each line's address */
  GArray *addresses;
} TlListing;

/* Reads files, so call it off the main thread. */
TlListing *tl_listing_new(const TlRun *run, TlStackId stack, TlFrameId frame);
/* A TlSiteLocator for a listing. */
uint32_t tl_listing_locate(const TlFrame *frame, const void *listing);
TlListing *tl_listing_ref(TlListing *listing);
void tl_listing_unref(TlListing *listing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlListing, tl_listing_unref)
