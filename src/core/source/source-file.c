/* The path comes from a result and the bytes from anywhere, so neither is trusted. */
#include "core/source/source-file.h"

#include "core/source/remap.h"
#include "core/symbols/regular-file.h"

#define BYTE_ORDER_MARK 0xfeff
#define PARAGRAPH_SEPARATOR 0x2029
#define LINE_SEPARATOR 0x2028

/* Bytes that are not UTF-8 are taken for Latin-1 one by one, which also suits a file of both. */
static gunichar take_character(const char **at, const char *end) {
  gunichar character = g_utf8_get_char_validated(*at, end - *at);
  if (!g_unichar_validate(character))
    return (unsigned char)*(*at)++;
  *at = g_utf8_next_char(*at);
  return character;
}

static char *decode(GBytes *bytes) {
  size_t size;
  const char *at = g_bytes_get_data(bytes, &size);
  GString *text = g_string_sized_new(size);
  size_t column = 0;
  for (const char *end = size ? at + size : at; at < end;) {
    gunichar character = take_character(&at, end);
    if (character == BYTE_ORDER_MARK || (character == '\r' && at < end && *at == '\n'))
      continue;
    if (character == '\r' || character == '\n') {
      g_string_append_c(text, '\n');
      column = 0;
    } else if (++column == TL_SOURCE_LINE_LIMIT) {
      g_string_append(text, "…");
    } else if (column < TL_SOURCE_LINE_LIMIT) {
      bool unfit = !character || character == PARAGRAPH_SEPARATOR || character == LINE_SEPARATOR;
      g_string_append_unichar(text, unfit ? ' ' : character);
    }
  }
  return g_string_free(text, false);
}

static TlSourceFile *make(const char *path, GBytes *bytes, bool changed) {
  TlSourceFile file = {path ? g_canonicalize_filename(path, NULL) : NULL, decode(bytes), changed};
  return g_memdup2(&file, sizeof file);
}

static TlSource recorded_source(const TlRun *run, const char *path) {
  for (unsigned i = 0; i < run->sources->len; i++)
    if (g_strcmp0(g_array_index(run->sources, TlSource, i).path, path) == 0)
      return g_array_index(run->sources, TlSource, i);
  return (TlSource){0};
}

TlSourceFile *tl_source_file_find(const TlRun *run, const char *recorded_path) {
  TlSource recorded = recorded_source(run, recorded_path);
  g_auto(GStrv) candidates = tl_remap_candidates(recorded_path);
  g_autoptr(GBytes) changed = NULL;
  const char *changed_path = NULL;
  for (char **path = candidates; *path; path++) {
    g_autoptr(GBytes) bytes = tl_regular_file_read(*path, TL_SOURCE_FILE_LIMIT);
    if (!bytes)
      continue;
    g_autofree char *checksum = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes);
    if (!recorded.checksum || g_str_equal(checksum, recorded.checksum))
      return make(*path, bytes, false);
    if (!changed) {
      changed = g_steal_pointer(&bytes);
      changed_path = *path;
    }
  }
  if (recorded.text && g_bytes_get_size(recorded.text) <= TL_SOURCE_FILE_LIMIT)
    return make(NULL, recorded.text, false);
  return changed ? make(changed_path, changed, true) : NULL;
}

void tl_source_file_free(TlSourceFile *file) {
  g_free(file->path);
  g_free(file->text);
  g_free(file);
}
