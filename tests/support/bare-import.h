/* Options that import a spool without symbols, so that it is quick and opens no file that the spool
 * names. */
#pragma once

#include "core/import/import.h"

static inline void bare_import_choose(TlModule *module, const char *program, void *data) {
  module->of_interest = true;
  module->level = TL_LEVEL_API;
  module->path = "/nonexistent/module";
  module->build_id = NULL;
}

static inline bool bare_import_is_application(const char *program, void *data) {
  return true;
}

static const TlImportOptions bare_import = {.choose = bare_import_choose,
                                            .is_application = bare_import_is_application};
