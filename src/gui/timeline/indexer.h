/* Builds a scene's layers off the main thread: first any previews, then those of the opening
 * picture side by side, and then the others in turn. Use it on the main thread. */
#pragma once

#include "gui/timeline/scene.h"

typedef struct TlIndexer TlIndexer;

/* Calls changed whenever a layer of scene has come or gone, or the work has stopped or begun. */
TlIndexer *tl_indexer_new(TlScene *scene, void (*changed)(void *data), void *data);
/* Takes the layers out of the scene again. */
void tl_indexer_free(TlIndexer *indexer);

/* Builds whatever is missing for this path and number of processors. */
void tl_indexer_start(TlIndexer *indexer, TlStream *path, uint32_t cpus);
void tl_indexer_stop(TlIndexer *indexer);

bool tl_indexer_is_working(const TlIndexer *indexer);
/* From 0 to 1, and 1 only when every layer is there. */
double tl_indexer_progress(const TlIndexer *indexer);
