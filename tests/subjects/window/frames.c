/* A GTK window that draws at every tick of its frame clock, and stalls for 60 ms in one frame. */
#include <gtk/gtk.h>

static int frames;

static void draw(GtkDrawingArea *area, cairo_t *cr, int width, int height, void *data) {
  if (++frames == 60)
    g_usleep(60000); /* HITCH */
  cairo_rectangle(cr, frames % width, 0, 10, 10);
  cairo_fill(cr);
}

static gboolean tick(GtkWidget *area, GdkFrameClock *clock, void *data) {
  gtk_widget_queue_draw(area);
  return G_SOURCE_CONTINUE;
}

int main(void) {
  gtk_init();
  GtkWidget *area = gtk_drawing_area_new();
  gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(area), draw, NULL, NULL);
  gtk_widget_add_tick_callback(area, tick, NULL, NULL);
  gtk_window_present(g_object_new(GTK_TYPE_WINDOW, "child", area, NULL));
  while (frames < 120)
    g_main_context_iteration(NULL, TRUE);
  return 0;
}
