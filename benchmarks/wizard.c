/* Times how long the wizard takes to appear, and the longest that the window cannot answer while it
 * lists a program's many libraries:  tests/gui/desktop.py build/benchmarks/wizard
 */
#include "gui/wizard/user.h"

static void note_paint(int64_t *painted) {
  if (*painted == 0)
    *painted = g_get_monotonic_time();
}

static double milliseconds_since(int64_t start) {
  return (double)(g_get_monotonic_time() - start) / 1000;
}

static void settle(void) {
  int64_t start = g_get_monotonic_time();
  WAIT_UNTIL(milliseconds_since(start) > 300);
}

static void time_opening(void) {
  for (int round = 1; round <= 5; round++) {
    settle();
    int64_t start = g_get_monotonic_time();
    gtk_widget_activate_action(main_window, "win.new-activity", NULL);
    GtkWidget *wizard = find(TL_TYPE_WIZARD, NULL);
    int64_t painted = 0;
    g_signal_connect_swapped(gtk_widget_get_frame_clock(wizard), "after-paint",
                             G_CALLBACK(note_paint), &painted);
    WAIT_UNTIL(painted != 0);
    g_print("opening %d, to the first frame: %.0f ms\n", round, (double)(painted - start) / 1000);
    gtk_window_destroy(GTK_WINDOW(wizard));
  }
}

static void time_listing(int libraries) {
  g_autofree char *build = g_strdup_printf(
      "echo 'int main(void) { return 0; }' > p.c && gcc -g -shared p.c -o model.so && "
      "for i in $(seq %d); do cp model.so lib$i.so; set -- \"$@\" -l$i; done && "
      "gcc -g -O2 p.c -o many -L. -Wl,--no-as-needed,-rpath,\"$PWD\" \"$@\"",
      libraries);
  shell(build);
  new_activity("", "");
  settle();
  int64_t start = g_get_monotonic_time();
  fill("Program", "./many");
  go_to("modules");
  double longest = milliseconds_since(start);
  GtkListBox *list = NULL;
  while (list == NULL || gtk_list_box_get_row_at_index(list, libraries) == NULL) {
    int64_t before = g_get_monotonic_time();
    if (!g_main_context_iteration(NULL, FALSE))
      g_usleep(100);
    longest = MAX(longest, milliseconds_since(before));
    list = list != NULL ? list : look(GTK_TYPE_LIST_BOX, "many");
  }
  g_print("%d libraries: all listed after %.0f ms, longest stall %.0f ms\n", libraries,
          milliseconds_since(start), longest);
}

static void time_usual_listing(void) {
  time_listing(150);
}

static void time_huge_listing(void) {
  time_listing(1500);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  add_test("/opening", time_opening);
  add_test("/libraries/usual", time_usual_listing);
  add_test("/libraries/huge", time_huge_listing);
  return run_tests();
}
