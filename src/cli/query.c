/* tautline query: runs SQL on a result. */
#include "cli/command.h"
#include "config.h"

#include <glib/gi18n.h>

int tl_query_main(int argc, char **argv) {
  const TlSyntax syntax = {.operands = _("FILE SQL"), .least = 2, .most = 2};
  if (!tl_command_parse(&syntax, &argc, &argv))
    return TL_EXIT_USAGE;
  tl_command_say("Queries are not built yet.");
  return EXIT_FAILURE;
}
