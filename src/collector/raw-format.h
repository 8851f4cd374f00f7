/* What the collector writes and the recorder reads. */
#pragma once

#define TL_ARENA_VARIABLE "TAUTLINE_ARENA"
