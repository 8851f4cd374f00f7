/* Parses any bytes as an activity file. Whatever is accepted must survive being saved and loaded.
 */
#include "core/record/activity-file.h"
#include "fuzz/target.h"

#define BASE "/nonexistent/project"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  g_autoptr(GError) error = NULL;
  g_autoptr(TlActivity) activity = tl_activity_file_parse((const char *)data, size, BASE, &error);
  if (!activity) {
    g_assert_nonnull(error);
    return 0;
  }
  g_autofree char *text = tl_activity_file_print(activity, BASE);
  g_autoptr(TlActivity) again = tl_activity_file_parse(text, strlen(text), BASE, &error);
  g_assert_no_error(error);
  g_autofree char *text_again = tl_activity_file_print(again, BASE);
  g_assert_cmpstr(text, ==, text_again);
  return 0;
}
