#include "written-run.h"
