/* A crowded frame has tens of thousands of boxes a pixel or two wide. cairo takes a microsecond for
 * each, so opaque boxes are stored straight into the image, and cairo does the rest. */
#include "gui/timeline/painter.h"

#include <pango/pangocairo.h>
#include <string.h>

#define MOST_CACHED_TEXTS 2048
#define MOST_TEXT_WIDTH 2048
/* A smaller box shows too little of a texture, and looks like noise. */
#define SMALLEST_TEXTURED 4

typedef struct {
  int width;
  cairo_surface_t *mask; /* made when it is first shown */
} Lettering;

struct TlPainter {
  int scale;
  int text_height;
  PangoLayout *layouts[2]; /* regular, bold */
  GHashTable *letterings;  /* by weight, greatest width and text */
  GHashTable *tiles;       /* one period of a texture at scale, by pattern */
  GString *key;
};

static void lettering_free(void *data) {
  Lettering *lettering = data;
  cairo_surface_destroy(lettering->mask);
  g_free(lettering);
}

TlPainter *tl_painter_new(const PangoFontDescription *font, int scale) {
  TlPainter *painter = g_new0(TlPainter, 1);
  painter->scale = scale;
  painter->letterings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, lettering_free);
  painter->tiles = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)cairo_surface_destroy);
  painter->key = g_string_new(NULL);

  PangoContext *context = pango_font_map_create_context(pango_cairo_font_map_get_default());
  cairo_font_options_t *options = cairo_font_options_create();
  cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
  cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_SLIGHT);
  pango_cairo_context_set_font_options(context, options);
  cairo_font_options_destroy(options);

  g_autoptr(PangoFontDescription) sized = pango_font_description_copy(font);
  double dots = pango_font_description_get_size_is_absolute(font) ? 1 : 96.0 / 72;
  pango_font_description_set_absolute_size(sized,
                                           pango_font_description_get_size(font) * dots * scale);
  for (size_t bold = 0; bold < G_N_ELEMENTS(painter->layouts); bold++) {
    PangoLayout *layout = painter->layouts[bold] = pango_layout_new(context);
    pango_font_description_set_weight(sized, bold ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL);
    pango_layout_set_font_description(layout, sized);
    pango_layout_set_single_paragraph_mode(layout, true);
    pango_layout_set_auto_dir(layout, false);
    pango_layout_set_ellipsize(layout, PANGO_ELLIPSIZE_MIDDLE);
    pango_layout_get_pixel_size(layout, NULL, &painter->text_height);
  }
  g_object_unref(context);
  painter->text_height = MAX(painter->text_height, 8 * scale);
  return painter;
}

void tl_painter_free(TlPainter *painter) {
  g_object_unref(painter->layouts[0]);
  g_object_unref(painter->layouts[1]);
  g_hash_table_unref(painter->letterings);
  g_hash_table_unref(painter->tiles);
  g_string_free(painter->key, true);
  g_free(painter);
}

int tl_painter_text_height(const TlPainter *painter) {
  return painter->text_height;
}

static void set_color(cairo_t *cr, uint32_t color) {
  cairo_set_source_rgba(cr, (color >> 16 & 0xff) / 255.0, (color >> 8 & 0xff) / 255.0,
                        (color & 0xff) / 255.0, (color >> 24) / 255.0);
}

static void set_texture(const TlPainter *painter, cairo_t *cr, cairo_pattern_t *texture) {
  cairo_scale(cr, painter->scale, painter->scale);
  cairo_set_source(cr, texture);
  cairo_scale(cr, 1.0 / painter->scale, 1.0 / painter->scale);
}

static void trace_area(cairo_t *cr, TlArea area) {
  cairo_rectangle(cr, area.left, area.top, area.right - area.left, area.bottom - area.top);
}

static inline bool is_textured(const TlPainter *painter, const TlBox *box) {
  int least = SMALLEST_TEXTURED * painter->scale;
  return box->area.right - box->area.left >= least && box->area.bottom - box->area.top >= least &&
         box->ink->texture;
}

static void fill_box(const TlPainter *painter, cairo_t *cr, const TlBox *box) {
  if (is_textured(painter, box))
    set_texture(painter, cr, box->ink->texture);
  else
    set_color(cr, box->ink->color);
  trace_area(cr, box->area);
  cairo_fill(cr);
}

/* Texts */

static int greatest_width(const TlText *text) {
  return text->style & TL_TEXT_SHORTEN ? CLAMP(text->right - text->left, 1, MOST_TEXT_WIDTH)
                                       : MOST_TEXT_WIDTH;
}

static PangoLayout *lay_out(TlPainter *painter, const TlText *text) {
  PangoLayout *layout = painter->layouts[text->style & TL_TEXT_BOLD];
  pango_layout_set_width(layout, greatest_width(text) * PANGO_SCALE);
  if (strcmp(pango_layout_get_text(layout), text->text) != 0)
    pango_layout_set_text(layout, text->text, -1);
  return layout;
}

static Lettering *letter(TlPainter *painter, const TlText *text) {
  int form = 2 * greatest_width(text) + (int)(text->style & TL_TEXT_BOLD);
  g_string_truncate(painter->key, 0);
  g_string_append(g_string_append_unichar(painter->key, (gunichar)form), text->text);
  Lettering *lettering = g_hash_table_lookup(painter->letterings, painter->key->str);
  if (!lettering) {
    lettering = g_new0(Lettering, 1);
    pango_layout_get_pixel_size(lay_out(painter, text), &lettering->width, NULL);
    g_hash_table_insert(painter->letterings, g_strdup(painter->key->str), lettering);
  }
  return lettering;
}

static void show_layout(cairo_t *cr, PangoLayout *layout, int x, int middle) {
  int height;
  pango_layout_get_pixel_size(layout, NULL, &height);
  int top = middle - height / 2;
  cairo_move_to(cr, x, top);
  pango_cairo_show_layout(cr, layout);
}

static cairo_surface_t *make_mask(TlPainter *painter, const TlText *text, int width) {
  cairo_surface_t *mask = cairo_image_surface_create(CAIRO_FORMAT_A8, width, painter->text_height);
  cairo_t *cr = cairo_create(mask);
  show_layout(cr, lay_out(painter, text), 0, painter->text_height / 2);
  cairo_destroy(cr);
  return mask;
}

static void paint_texts(TlPainter *painter, const TlDrawList *list, cairo_t *cr, bool as_vectors) {
  if (g_hash_table_size(painter->letterings) > MOST_CACHED_TEXTS)
    g_hash_table_remove_all(painter->letterings);
  for (guint i = 0; i < list->texts->len; i++) {
    const TlText *text = &g_array_index(list->texts, TlText, i);
    Lettering *lettering = letter(painter, text);
    int spare = text->right - text->left - lettering->width;
    if (spare < 0)
      continue;
    int x = text->left + (text->style & TL_TEXT_RIGHT    ? spare
                          : text->style & TL_TEXT_CENTER ? spare / 2
                                                         : 0);
    int top = text->middle - painter->text_height / 2;
    trace_area(cr, text->clip);
    cairo_clip(cr);
    set_color(cr, text->color);
    if (as_vectors) {
      show_layout(cr, lay_out(painter, text), x, text->middle);
    } else {
      if (!lettering->mask)
        lettering->mask = make_mask(painter, text, lettering->width);
      cairo_mask_surface(cr, lettering->mask, x, top);
    }
    cairo_reset_clip(cr);
  }
}

void tl_painter_paint_vectors(TlPainter *painter, const TlDrawList *list, cairo_t *cr) {
  cairo_save(cr);
  cairo_scale(cr, 1.0 / painter->scale, 1.0 / painter->scale);
  for (size_t i = 0; i < list->n_boxes; i++)
    fill_box(painter, cr, &list->boxes[i]);
  paint_texts(painter, list, cr, true);
  cairo_restore(cr);
}

/* Pixels */

static cairo_surface_t *tile_of(TlPainter *painter, cairo_pattern_t *texture) {
  cairo_surface_t *tile = g_hash_table_lookup(painter->tiles, texture);
  if (tile)
    return tile;
  cairo_pattern_get_surface(texture, &tile);
  int side = cairo_image_surface_get_width(tile) * painter->scale;
  tile = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, side, side);
  cairo_t *cr = cairo_create(tile);
  set_texture(painter, cr, texture);
  cairo_paint(cr);
  cairo_destroy(cr);
  cairo_surface_flush(tile);
  g_hash_table_insert(painter->tiles, texture, tile);
  return tile;
}

static void store_texture(uint32_t *line, ptrdiff_t stride, TlArea area, cairo_surface_t *tile) {
  const uint32_t *pixels = (const uint32_t *)cairo_image_surface_get_data(tile);
  int side = cairo_image_surface_get_width(tile), first = area.left % side;
  for (int y = area.top, v = y % side; y < area.bottom; y++, line += stride) {
    for (int x = area.left, u = first; x < area.right; x += side - u, u = 0)
      memcpy(line + x, pixels + v * side + u, (size_t)MIN(side - u, area.right - x) * sizeof *line);
    v = v + 1 < side ? v + 1 : 0;
  }
}

static inline void store_color(uint32_t *line, ptrdiff_t stride, TlArea area, uint32_t color) {
  const uint32_t four[4] = {color, color, color, color};
  int width = area.right - area.left, height = area.bottom - area.top;
  line += area.left;
  /* Stores overlap, so that a few shapes of loop serve every width. */
  if (width == 1) {
    for (; height > 0; height--, line += stride)
      *line = color;
  } else if (width <= 4) {
    for (; height > 0; height--, line += stride) {
      memcpy(line, four, 2 * sizeof color);
      memcpy(line + width - 2, four, 2 * sizeof color);
    }
  } else {
    for (; height > 0; height--, line += stride) {
      for (int x = 0; x < width - 4; x += 4)
        memcpy(line + x, four, sizeof four);
      memcpy(line + width - 4, four, sizeof four);
    }
  }
}

void tl_painter_paint_image(TlPainter *painter, const TlDrawList *list, cairo_surface_t *image) {
  cairo_t *cr = cairo_create(image);
  cairo_surface_flush(image);
  uint32_t *pixels = (uint32_t *)cairo_image_surface_get_data(image);
  ptrdiff_t stride = cairo_image_surface_get_stride(image) / (int)sizeof *pixels;
  int width = cairo_image_surface_get_width(image), height = cairo_image_surface_get_height(image);

  for (const TlBox *box = list->boxes; box < list->boxes + list->n_boxes; box++) {
    uint32_t *line = pixels + MIN(box->area.top, height) * stride;
    if (box->ink->color >> 24 != 0xff || box->area.right > width || box->area.bottom > height) {
      cairo_surface_mark_dirty(image);
      fill_box(painter, cr, box);
      cairo_surface_flush(image);
    } else if (is_textured(painter, box)) {
      store_texture(line, stride, box->area, tile_of(painter, box->ink->texture));
    } else {
      store_color(line, stride, box->area, box->ink->color);
    }
  }
  cairo_surface_mark_dirty(image);
  paint_texts(painter, list, cr, false);
  cairo_destroy(cr);
  cairo_surface_flush(image);
}
