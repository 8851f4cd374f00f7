/* Opens a result in the real window, takes each kind of action, and prints how long each keeps the
 * main loop from answering. Run it through tests/gui/desktop.py: window FILE */
#include "core/store/store.h"
#include "gui/result-view.h"
#include "gui/toolkit.h"

#include <stdio.h>

/* An action is over once the whole process has used next to no processor time for this long. */
#define QUIET_US 150000
#define MOST_WAITS_TO_REPLAY 20000000

static int64_t processor_time(void) {
  struct timespec time;
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
  return time.tv_sec * G_USEC_PER_SEC + time.tv_nsec / 1000;
}

static void settle(const char *action, int64_t start) {
  int64_t longest = g_get_monotonic_time() - start, busy_until = g_get_monotonic_time();
  for (int64_t now = busy_until, used = processor_time(); now < busy_until + QUIET_US;) {
    bool worked = g_main_context_iteration(NULL, false);
    longest = MAX(longest, g_get_monotonic_time() - now);
    if (!worked)
      g_usleep(1000);
    now = g_get_monotonic_time();
    if (processor_time() - used > QUIET_US / 10) {
      used = processor_time();
      busy_until = now;
    }
  }
  printf("%-32s done in %6.0f ms, longest stall %4.0f ms\n", action,
         (double)(busy_until - start) / 1000, (double)longest / 1000);
}

#define TIME(action, call)                                                                         \
  do {                                                                                             \
    int64_t start = g_get_monotonic_time();                                                        \
    (call);                                                                                        \
    settle(action, start);                                                                         \
  } while (0)

/* The first that is on screen. */
static void *find(GtkWidget *widget, GType type) {
  if (!gtk_widget_get_mapped(widget) || G_TYPE_CHECK_INSTANCE_TYPE(widget, type))
    return gtk_widget_get_mapped(widget) ? widget : NULL;
  void *found = NULL;
  for (GtkWidget *child = gtk_widget_get_first_child(widget); child && !found;
       child = gtk_widget_get_next_sibling(child))
    found = find(child, type);
  return found;
}

static void sort_by(GtkWindow *window, guint column) {
  GtkColumnView *view = find(GTK_WIDGET(window), GTK_TYPE_COLUMN_VIEW);
  g_autoptr(GtkColumnViewColumn) chosen =
      g_list_model_get_item(gtk_column_view_get_columns(view), column);
  gtk_column_view_sort_by_column(view, chosen, GTK_SORT_ASCENDING);
}

static void search(GtkWindow *window, const char *text) {
  GtkEditable *entry = find(GTK_WIDGET(window), GTK_TYPE_SEARCH_ENTRY);
  g_object_set(entry, "search-delay", 0, "text", text, NULL);
}

int main(int argc, char **argv) {
  g_autoptr(TlRun) run = argc == 2 ? tl_store_open(argv[1], NULL) : NULL;
  if (!run)
    return 2;
  tl_toolkit_init();
  GtkWindow *window =
      g_object_new(GTK_TYPE_WINDOW, "default-width", 1600, "default-height", 1000, NULL);
  gtk_window_present(window);
  settle("an empty window", g_get_monotonic_time());
  TIME("show the result",
       gtk_window_set_child(window, GTK_WIDGET(tl_result_view_new(run, argv[1]))));
  TlViewState *state = tl_result_view_state(TL_RESULT_VIEW(gtk_window_get_child(window)));

  TIME("Profile", tl_view_state_set_page(state, TL_PAGE_PROFILE));
  TIME("group by thread and object",
       tl_view_state_set_grouping(state, (TlViewGrouping){TL_GROUP_THREAD, TL_GROUP_OBJECT}));
  TIME("sort by name", sort_by(window, 0));
  TIME("sort by time", sort_by(window, 2));
  TIME("search", search(window, "7"));
  TIME("end the search", search(window, ""));
  TIME("group by call stack", tl_view_state_set_grouping(state, (TlViewGrouping){TL_GROUP_STACK}));
  TIME("a range", tl_view_state_set_range(state, (TlRange){run->wall / 3, run->wall / 2}));
  TIME("Timeline", tl_view_state_set_page(state, TL_PAGE_TIMELINE));
  TIME("zoom", tl_view_state_set_visible(state, (TlRange){run->wall / 3, run->wall / 2}));
  TIME("search for lanes", search(window, "7"));
  TIME("other processors", tl_view_state_set_cpus(state, 3));
  TIME("Critical Path To Here", tl_view_state_set_path_end(state, 2, run->wall / 2));
  TIME("Source", tl_view_state_set_page(state, TL_PAGE_SOURCE));
  TIME("Summary of a range", tl_view_state_set_page(state, TL_PAGE_SUMMARY));
  TIME("Spans", tl_view_state_set_page(state, TL_PAGE_SPANS));
  if (tl_run_count(run, TL_STREAM_WAITS) <= MOST_WAITS_TO_REPLAY)
    TIME("What If", tl_view_state_set_page(state, TL_PAGE_WHAT_IF));
  TIME("back", tl_view_state_go_back(state));
  return 0;
}
