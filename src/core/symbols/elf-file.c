/* What every reader of ELF files here needs from libelf. */
#include "core/symbols/elf-file.h"

#include "core/symbols/regular-file.h"

#include <elfutils/libdwelf.h>
#include <lzma.h>
#include <unistd.h>
#include <zlib.h>

#define MINI_DEBUG_INFO_LIMIT ((size_t)256 << 20)

static void start_libelf(void) {
  static gsize started;
  if (g_once_init_enter(&started)) {
    elf_version(EV_CURRENT);
    g_once_init_leave(&started, 1);
  }
}

char *tl_elf_file_format_id(const void *bytes, ssize_t length) {
  if (length <= 0)
    return NULL;
  GString *text = g_string_new(NULL);
  for (ssize_t i = 0; i < length; i++)
    g_string_append_printf(text, "%02x", ((const uint8_t *)bytes)[i]);
  return g_string_free(text, FALSE);
}

TlElfFile *tl_elf_file_open(const char *path) {
  int descriptor = tl_regular_file_open(path);
  if (descriptor < 0)
    return NULL;
  start_libelf();
  g_autoptr(TlElfFile) file = g_new0(TlElfFile, 1);
  file->descriptor = descriptor;
  file->elf = elf_begin(descriptor, ELF_C_READ_MMAP, NULL);
  if (elf_kind(file->elf) != ELF_K_ELF)
    return NULL;
  const void *id = NULL;
  ssize_t length = dwelf_elf_gnu_build_id(file->elf, &id);
  file->build_id = tl_elf_file_format_id(id, length);
  file->path = g_strdup(path);
  return g_steal_pointer(&file);
}

TlElfFile *tl_elf_file_open_mini_debug_info(const TlElfFile *file) {
  const Elf_Data *packed = elf_rawdata(tl_elf_file_section(file, ".gnu_debugdata"), NULL);
  if (!packed || !packed->d_size)
    return NULL;
  g_autoptr(TlElfFile) mini = g_new0(TlElfFile, 1);
  mini->descriptor = -1;
  lzma_ret result = LZMA_BUF_ERROR;
  size_t size = 0;
  for (size_t room = packed->d_size * 8; result == LZMA_BUF_ERROR && room <= MINI_DEBUG_INFO_LIMIT;
       room *= 2) {
    uint64_t memory = MINI_DEBUG_INFO_LIMIT;
    size_t used = 0;
    mini->image = g_realloc(mini->image, room);
    result = lzma_stream_buffer_decode(&memory, 0, NULL, packed->d_buf, &used, packed->d_size,
                                       mini->image, &size, room);
  }
  if (result == LZMA_OK)
    mini->elf = elf_memory(mini->image, size);
  return elf_kind(mini->elf) == ELF_K_ELF ? g_steal_pointer(&mini) : NULL;
}

void tl_elf_file_free(TlElfFile *file) {
  elf_end(file->elf);
  if (file->descriptor >= 0)
    close(file->descriptor);
  g_free(file->image);
  g_free(file->build_id);
  g_free(file->path);
  g_free(file);
}

void tl_elf_file_close_descriptor(TlElfFile *file) {
  if (file && file->descriptor >= 0) {
    elf_cntl(file->elf, ELF_C_FDREAD);
    close(file->descriptor);
    file->descriptor = -1;
  }
}

Elf_Scn *tl_elf_file_section(const TlElfFile *file, const char *name) {
  size_t names;
  if (!file || elf_getshdrstrndx(file->elf, &names) != 0)
    return NULL;
  for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
    GElf_Shdr header;
    if (gelf_getshdr(section, &header) && header.sh_type != SHT_NOBITS &&
        g_strcmp0(elf_strptr(file->elf, names, header.sh_name), name) == 0)
      return section;
  }
  return NULL;
}

bool tl_elf_file_has_lines(const TlElfFile *file) {
  return tl_elf_file_section(file, ".debug_line") || tl_elf_file_section(file, ".zdebug_line");
}

const uint8_t *tl_elf_file_code(const TlElfFile *file, uint64_t address, size_t *length) {
  size_t size = 0;
  const uint8_t *bytes = (const uint8_t *)elf_rawfile(file->elf, &size);
  GElf_Phdr segment;
  for (int i = 0; gelf_getphdr(file->elf, i, &segment); i++) {
    uint64_t offset = address - segment.p_vaddr;
    if (segment.p_type == PT_LOAD && segment.p_flags & PF_X && offset < segment.p_filesz &&
        segment.p_offset <= size && segment.p_filesz <= size - segment.p_offset) {
      *length = segment.p_filesz - offset;
      return bytes + segment.p_offset + offset;
    }
  }
  return NULL;
}

uint32_t tl_elf_file_checksum(const TlElfFile *file) {
  size_t size = 0;
  const char *bytes = elf_rawfile(file->elf, &size);
  return (uint32_t)crc32_z(0, (const Bytef *)bytes, size);
}
