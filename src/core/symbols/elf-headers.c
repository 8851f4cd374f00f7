/* Reads program headers only, as the loader does: a file need not have sections. */
#include "core/symbols/elf-headers.h"

#include "core/symbols/elf-file.h"

static bool find_segment(Elf *elf, uint32_t type, const uint64_t *address, GElf_Phdr *segment) {
  for (int i = 0; gelf_getphdr(elf, i, segment); i++)
    if (segment->p_type == type && (!address || *address - segment->p_vaddr < segment->p_filesz))
      return true;
  return false;
}

static char *string_at(Elf *elf, uint64_t offset) {
  size_t size = 0;
  const char *bytes = elf_rawfile(elf, &size);
  return offset < size ? g_strndup(bytes + offset, strnlen(bytes + offset, size - offset)) : NULL;
}

static bool find_strings(Elf *elf, Elf_Data *entries, uint64_t *offset) {
  GElf_Dyn entry;
  GElf_Phdr segment;
  for (int i = 0; gelf_getdyn(entries, i, &entry) && entry.d_tag != DT_NULL; i++) {
    if (entry.d_tag == DT_STRTAB && find_segment(elf, PT_LOAD, &entry.d_un.d_ptr, &segment)) {
      *offset = entry.d_un.d_ptr - segment.p_vaddr + segment.p_offset;
      return true;
    }
  }
  return false;
}

static void read_dynamic(Elf *elf, TlElfHeaders *headers) {
  GElf_Phdr segment;
  if (!find_segment(elf, PT_DYNAMIC, NULL, &segment) || segment.p_offset > INT64_MAX)
    return;
  Elf_Data *entries =
      elf_getdata_rawchunk(elf, (int64_t)segment.p_offset, segment.p_filesz, ELF_T_DYN);
  uint64_t strings;
  if (!find_strings(elf, entries, &strings))
    return;
  GElf_Dyn entry;
  for (int i = 0; gelf_getdyn(entries, i, &entry) && entry.d_tag != DT_NULL; i++) {
    uint64_t value = entry.d_un.d_val;
    char *name = entry.d_tag == DT_NEEDED ? string_at(elf, strings + value) : NULL;
    if (name)
      g_ptr_array_add(headers->needed, name);
    else if (entry.d_tag == DT_SONAME && !headers->soname)
      headers->soname = string_at(elf, strings + value);
    else if (entry.d_tag == DT_RPATH && !headers->rpath)
      headers->rpath = string_at(elf, strings + value);
    else if (entry.d_tag == DT_RUNPATH && !headers->runpath)
      headers->runpath = string_at(elf, strings + value);
    else if (entry.d_tag == DT_FLAGS_1) {
      headers->no_default_path = value & DF_1_NODEFLIB;
      headers->runnable |= (value & DF_1_PIE) != 0;
    }
  }
}

TlElfHeaders *tl_elf_headers_read(const char *path) {
  g_autoptr(TlElfFile) file = tl_elf_file_open(path);
  GElf_Ehdr header;
  if (!file || !gelf_getehdr(file->elf, &header))
    return NULL;
  TlElfHeaders *headers = g_new0(TlElfHeaders, 1);
  headers->bits = header.e_ident[EI_CLASS] == ELFCLASS64 ? 64 : 32;
  headers->machine = header.e_machine;
  headers->needed = g_ptr_array_new_with_free_func(g_free);
  GElf_Phdr segment;
  if (find_segment(file->elf, PT_INTERP, NULL, &segment))
    headers->interpreter = string_at(file->elf, segment.p_offset);
  read_dynamic(file->elf, headers);
  /* The loader is a library that can be run, and the only one that needs no other. */
  headers->runnable |= header.e_type == ET_EXEC ||
                       (header.e_type == ET_DYN && (headers->interpreter || !headers->needed->len));
  return headers;
}

void tl_elf_headers_free(TlElfHeaders *headers) {
  g_free(headers->interpreter);
  g_free(headers->soname);
  g_free(headers->rpath);
  g_free(headers->runpath);
  g_ptr_array_unref(headers->needed);
  g_free(headers);
}
