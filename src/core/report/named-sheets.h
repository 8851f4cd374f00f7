/* The tables that "report --by" gives besides profiles. */
#pragma once

#include "core/model/run.h"
#include "core/report/sheet.h"

bool tl_named_sheet_exists(const char *name);
TlSheet *tl_named_sheet_new(const char *name, const TlRun *run);
