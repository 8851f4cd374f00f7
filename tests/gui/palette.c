/* The concurrency classes stay apart for people who lack one kind of cone, and text stays legible.
 */
#include "gui/palette.h"

#include <math.h>

typedef double Matrix[3][3];

/* On linear RGB: full vision, then the usual approximations of protanopia and deuteranopia. */
static const Matrix visions[] = {
    {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
    {{0.112, 0.888, 0}, {0.112, 0.888, 0}, {0.004, -0.004, 1}},
    {{0.293, 0.707, 0}, {0.293, 0.707, 0}, {-0.022, 0.022, 1}},
};

static double linear(float value) {
  return pow(value, 2.2);
}

static double seen(const double row[3], GdkRGBA color) {
  double sum =
      row[0] * linear(color.red) + row[1] * linear(color.green) + row[2] * linear(color.blue);
  return pow(MAX(sum, 0), 1 / 2.2);
}

static double distance(const Matrix vision, GdkRGBA one, GdkRGBA other) {
  double sum = 0;
  for (int i = 0; i < 3; i++)
    sum += pow(seen(vision[i], one) - seen(vision[i], other), 2);
  return sqrt(sum);
}

static double contrast(GdkRGBA one, GdkRGBA other) {
  static const double luminance[3] = {0.2126, 0.7152, 0.0722};
  double a = pow(seen(luminance, one), 2.2) + 0.05, b = pow(seen(luminance, other), 2.2) + 0.05;
  return MAX(a, b) / MIN(a, b);
}

static void test_classes_stay_apart(void) {
  for (int style = 0; style < 4; style++) {
    const TlPaint *classes = tl_palette_for_style(style & 1, style & 2)->classes;
    for (size_t vision = 0; vision < G_N_ELEMENTS(visions); vision++)
      for (int i = 0; i < TL_N_CLASSES; i++)
        for (int j = 0; j < i; j++)
          g_assert_cmpfloat(distance(visions[vision], classes[i].color, classes[j].color), >, 0.15);
  }
}

static void test_text_is_legible(void) {
  for (int style = 0; style < 4; style++) {
    const TlPalette *palette = tl_palette_for_style(style & 1, style & 2);
    g_assert_cmpfloat(contrast(palette->dim_text, palette->band), >, 4.5);
    for (int level = 0; level < TL_N_CLASSES; level++)
      for (int category = 0; category < TL_N_CATEGORIES; category++) {
        const TlPaint *paint = &palette->path[level][category];
        g_assert_cmpfloat(contrast(paint->color, paint->ink), >, 4.5);
      }
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/palette/classes-stay-apart", test_classes_stay_apart);
  g_test_add_func("/palette/text-is-legible", test_text_is_legible);
  return g_test_run();
}
