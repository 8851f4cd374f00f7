/* Falls back from source to machine code to a caller, saying each time what is missing. */
#include "config.h"

#include "core/source/listing.h"

#include "core/source/source-file.h"
#include "core/symbols/disassembly.h"

#include <glib/gi18n.h>
#include <inttypes.h>

static TlSourceFile *find_source(const TlRun *run, const TlFrame *frame) {
  return frame->file && frame->line ? tl_source_file_find(run, frame->file) : NULL;
}

static TlFrameId find_caller(const TlRun *run, TlStackId stack, TlFrameId callee) {
  uint32_t depth;
  const TlFrameId *frames = tl_run_stack_frames(run, stack, &depth);
  bool passed = false;
  for (uint32_t i = 0; i < depth; i++) {
    g_autoptr(TlSourceFile) file = passed ? find_source(run, tl_run_frame(run, frames[i])) : NULL;
    if (file)
      return frames[i];
    passed |= frames[i] == callee;
  }
  return 0;
}

static char *explain_no_source(const TlFrame *frame, const TlModule *module) {
  if (frame->file && frame->line) {
    g_autofree char *path = g_filename_display_name(frame->file);
    return g_strdup_printf(_("“%s” is not there, or is not a source file."), path);
  }
  if (!module->path)
    return g_strdup(_("This code belongs to no file. It may have been generated at run time."));
  g_autofree char *name = g_filename_display_basename(module->path);
  return g_strdup_printf(_("%s has no line numbers here. Build it with -g, or install its debug "
                           "symbols and run “tautline resolve”."),
                         name);
}

static void list_code(TlListing *listing, const TlFrame *frame, const TlModule *module) {
  g_autoptr(GError) error = NULL;
  g_autoptr(TlDisassembly) code = tl_disassembly_new(module, frame->address, &error);
  if (!code) {
    listing->no_code = g_utf8_make_valid(error->message, -1);
    return;
  }
  GString *text = g_string_new(NULL);
  listing->module = frame->module;
  listing->addresses = g_array_new(false, false, sizeof(uint64_t));
  for (unsigned i = 0; i < code->instructions->len; i++) {
    TlInstruction *instruction = &g_array_index(code->instructions, TlInstruction, i);
    g_string_append_printf(text, "%6" PRIx64 "  %s", instruction->address, instruction->text);
    if (instruction->target)
      g_string_append_printf(text, "  <%s>", g_strdelimit(instruction->target, "\r\n", ' '));
    g_string_append_c(text, '\n');
    g_array_append_val(listing->addresses, instruction->address);
  }
  listing->text = g_string_free(text, false);
  listing->line = code->marked + 1;
}

TlListing *tl_listing_new(const TlRun *run, TlStackId stack, TlFrameId id) {
  TlListing *listing = g_atomic_rc_box_new0(TlListing);
  const TlFrame *frame = tl_run_frame(run, id);
  g_autoptr(TlSourceFile) file = find_source(run, frame);
  if (file) {
    *listing = (TlListing){g_steal_pointer(&file->text), frame->line,   true,
                           g_steal_pointer(&file->path), file->changed, .file = frame->file};
    return listing;
  }
  const TlModule *module = tl_run_module(run, frame->module);
  listing->no_source = explain_no_source(frame, module);
  listing->caller = find_caller(run, stack, id);
  if (module->path)
    list_code(listing, frame, module);
  return listing;
}

uint32_t tl_listing_locate(const TlFrame *frame, const void *data) {
  const TlListing *listing = data;
  if (!listing->addresses)
    return listing->file && g_strcmp0(frame->file, listing->file) == 0 ? frame->line : 0;
  const uint64_t *addresses = (const uint64_t *)listing->addresses->data;
  uint32_t line = 0, count = listing->addresses->len;
  if (frame->module != listing->module || frame->address > addresses[count - 1])
    return 0;
  while (line < count && addresses[line] <= frame->address)
    line++;
  return line;
}

TlListing *tl_listing_ref(TlListing *listing) {
  return g_atomic_rc_box_acquire(listing);
}

static void listing_clear(void *data) {
  TlListing *listing = data;
  g_free(listing->text);
  g_free(listing->path);
  g_free(listing->no_source);
  g_free(listing->no_code);
  g_clear_pointer(&listing->addresses, g_array_unref);
}

void tl_listing_unref(TlListing *listing) {
  g_atomic_rc_box_release_full(listing, listing_clear);
}
