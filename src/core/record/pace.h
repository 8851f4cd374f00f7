/* Times this machine, for the estimate of what recording costs on it. */
#pragma once

#include "collector/raw-format.h"
#include "core/model/units.h"

/* Takes about a tenth of a millisecond. */
TlRawPace tl_pace_measure(void);

/* Of the calling thread. */
TlTime tl_pace_processor_time(void);
