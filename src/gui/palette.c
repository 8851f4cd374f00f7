/* Mixes each style's paints from a few hues, chosen to stay apart under colour blindness. */
#include "gui/palette.h"

#include <adwaita.h>
#include <math.h>

#define TILE 6

/* Light, then dark. */
static const uint32_t class_hues[TL_N_CLASSES][2] = {
    [TL_CLASS_IDLE] = {0x565a64, 0x747884},
    [TL_CLASS_SERIAL] = {0xd1440f, 0xf2683a},
    [TL_CLASS_UNDER_SUBSCRIBED] = {0xeba400, 0xf7c545},
    [TL_CLASS_PARALLEL] = {0x14a38e, 0x3ccbb0},
    [TL_CLASS_OVER_SUBSCRIBED] = {0x5b44c4, 0x9483f7},
};
static const uint32_t neutral_hue[2] = {0x414654, 0xc4c9d6};
static const uint32_t running_hue[2] = {0x3f7fc9, 0x4f8fd9};
static const uint32_t spinning_hue[2] = {0xb84f9b, 0xd677bb};

/* How much of the hue is mixed into the background, and the texture on top. */
typedef struct {
  float strength;
  TlTexture texture;
} Shade;

static const Shade category_shades[TL_N_CATEGORIES] = {
    [TL_CATEGORY_CRUISE] = {0.40F, TL_TEXTURE_SOLID},
    [TL_CATEGORY_IMPACT] = {1.00F, TL_TEXTURE_SOLID},
    [TL_CATEGORY_BLOCKING] = {0.26F, TL_TEXTURE_STRIPES},
    [TL_CATEGORY_OVERHEAD] = {0.62F, TL_TEXTURE_DOTS},
};

static GdkRGBA from_hex(uint32_t hex) {
  return (GdkRGBA){(float)(hex >> 16) / 255, (float)(hex >> 8 & 0xff) / 255,
                   (float)(hex & 0xff) / 255, 1};
}

static GdkRGBA mix(GdkRGBA from, GdkRGBA to, float share) {
  return (GdkRGBA){from.red + (to.red - from.red) * share,
                   from.green + (to.green - from.green) * share,
                   from.blue + (to.blue - from.blue) * share, 1};
}

static void trace_texture(cairo_t *cr, TlTexture texture) {
  if (texture == TL_TEXTURE_DOTS) {
    cairo_rectangle(cr, 1, 1, 1.5, 1.5);
    cairo_rectangle(cr, 4, 4, 1.5, 1.5);
    cairo_fill(cr);
    return;
  }
  for (int x = -TILE; x <= TILE; x += TILE) {
    cairo_move_to(cr, x - 1, TILE + 1);
    cairo_line_to(cr, x + TILE + 1, -1);
    if (texture == TL_TEXTURE_CROSSES) {
      cairo_move_to(cr, x - 1, -1);
      cairo_line_to(cr, x + TILE + 1, TILE + 1);
    }
  }
  cairo_set_line_width(cr, texture == TL_TEXTURE_CROSSES ? 0.7 : 1.2);
  cairo_stroke(cr);
}

static cairo_pattern_t *make_pattern(GdkRGBA color, GdkRGBA marks, TlTexture texture) {
  if (texture == TL_TEXTURE_SOLID)
    return cairo_pattern_create_rgb(color.red, color.green, color.blue);
  /* Many periods to a tile, because each repetition costs a call when it is painted. */
  const int side = TILE * 8;
  cairo_surface_t *tile = cairo_image_surface_create(CAIRO_FORMAT_RGB24, side, side);
  cairo_t *cr = cairo_create(tile);
  for (int y = 0; y < side; y += TILE)
    for (int x = 0; x < side; x += TILE) {
      cairo_save(cr);
      cairo_translate(cr, x, y);
      cairo_rectangle(cr, 0, 0, TILE, TILE);
      cairo_clip(cr);
      gdk_cairo_set_source_rgba(cr, &color);
      cairo_paint(cr);
      gdk_cairo_set_source_rgba(cr, &marks);
      trace_texture(cr, texture);
      cairo_restore(cr);
    }
  cairo_destroy(cr);
  cairo_pattern_t *pattern = cairo_pattern_create_for_surface(tile);
  cairo_pattern_set_extend(pattern, CAIRO_EXTEND_REPEAT);
  cairo_surface_destroy(tile);
  return pattern;
}

static TlPaint make_paint(const TlPalette *palette, const uint32_t hues[2], Shade shade) {
  GdkRGBA hue = from_hex(hues[palette->dark]);
  if (palette->high_contrast)
    hue = mix(hue, palette->text, 0.15F);
  GdkRGBA color = mix(palette->background, hue, shade.strength);
  GdkRGBA marks = shade.texture == TL_TEXTURE_DOTS
                      ? mix(color, palette->background, 0.85F)
                      : mix(color, hue, palette->high_contrast ? 1 : shade.strength + 0.3F);
  double luminance =
      0.2126 * pow(color.red, 2.2) + 0.7152 * pow(color.green, 2.2) + 0.0722 * pow(color.blue, 2.2);
  return (TlPaint){color, from_hex(luminance > 0.179 ? 0x000000 : 0xffffff),
                   make_pattern(color, marks, shade.texture)};
}

static void mix_paints(TlPalette *palette) {
  const Shade full = {1, TL_TEXTURE_SOLID};
  for (unsigned level = 0; level < TL_N_CLASSES; level++) {
    palette->classes[level] = make_paint(palette, class_hues[level], full);
    for (unsigned category = 0; category < TL_N_CATEGORIES; category++)
      palette->path[level][category] =
          make_paint(palette, class_hues[level], category_shades[category]);
  }
  for (unsigned category = 0; category < TL_N_CATEGORIES; category++)
    palette->categories[category] = make_paint(palette, neutral_hue, category_shades[category]);

  TlPaint *states = palette->states;
  states[TL_STATE_RUNNING] = make_paint(palette, running_hue, (Shade){0.8F, TL_TEXTURE_SOLID});
  states[TL_STATE_READY] = make_paint(palette, running_hue, (Shade){0.5F, TL_TEXTURE_DOTS});
  states[TL_STATE_SPINNING] = make_paint(palette, spinning_hue, (Shade){0.6F, TL_TEXTURE_STRIPES});
  states[TL_STATE_BLOCKED] = make_paint(palette, neutral_hue, (Shade){0.1F, TL_TEXTURE_STRIPES});
  states[TL_STATE_UNKNOWN] = make_paint(palette, neutral_hue, (Shade){0.04F, TL_TEXTURE_CROSSES});
  palette->waiting = make_paint(palette, neutral_hue, (Shade){0.2F, TL_TEXTURE_SOLID});
}

const TlPalette *tl_palette_for_style(bool dark, bool high_contrast) {
  static TlPalette palettes[2][2];
  TlPalette *palette = &palettes[dark][high_contrast];
  if (palette->waiting.pattern)
    return palette;

  palette->dark = dark;
  palette->high_contrast = high_contrast;
  palette->background = from_hex(dark ? 0x1e1e1e : 0xffffff);
  GdkRGBA extreme = from_hex(dark ? 0xffffff : 0x000000);
  palette->text = mix(palette->background, extreme, high_contrast ? 1 : 0.86F);
  palette->dim_text = mix(palette->background, extreme, high_contrast ? 0.85F : 0.58F);
  palette->grid = mix(palette->background, extreme, high_contrast ? 0.45F : 0.12F);
  palette->band = mix(palette->background, extreme, 0.035F);
  palette->accent = from_hex(dark ? 0x78aeed : 0x1c71d8);
  palette->selection = palette->accent;
  palette->selection.alpha = high_contrast ? 0.3F : 0.18F;
  mix_paints(palette);
  return palette;
}

const TlPalette *tl_palette_get(void) {
  AdwStyleManager *styles = adw_style_manager_get_default();
  return tl_palette_for_style(adw_style_manager_get_dark(styles),
                              adw_style_manager_get_high_contrast(styles));
}

void tl_palette_watch(GtkWidget *widget) {
  g_signal_connect_object(adw_style_manager_get_default(), "notify",
                          G_CALLBACK(gtk_widget_queue_draw), widget, G_CONNECT_SWAPPED);
}
