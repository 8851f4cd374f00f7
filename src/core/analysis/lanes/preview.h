/* Stands in for a layer while that is built: it has the mixes of a run's slices, and no stretches.
 */
#pragma once

#include "core/analysis/lanes/layer.h"

/* Only a large run has any, of its threads' lanes, and only as it was recorded. */
bool tl_preview_exists(TlLayerKind kind, const TlLayerOrder *order);
/* O(slices). */
TlLayer *tl_preview_build(TlLayerKind kind, const TlLayerOrder *order);
