/* Room for bytes that are written once and seldom read, and that may outgrow memory.
 *
 * The first megabytes stay in memory. The rest goes to a nameless file in the user's cache folder,
 * which is mapped, so only what is looked at is resident. Where no such file can be written, it all
 * stays in memory.
 */
#pragma once

#include <glib.h>
#include <stdint.h>

/* The most that can be kept at once. */
#define TL_SPILL_PIECE (256 * 1024)
/* This many bytes past the end of a piece may be read. */
#define TL_SPILL_SLACK 16

typedef struct TlSpill TlSpill;

TlSpill *tl_spill_new(void);
void tl_spill_free(TlSpill *spill);
/* A copy that lasts as long as spill. Any thread may call this. */
const uint8_t *tl_spill_keep(TlSpill *spill, const uint8_t *bytes, size_t length);
/* Gives back the memory of what has been read from the file. Call it only once nothing is added. */
void tl_spill_rest(const TlSpill *spill);
