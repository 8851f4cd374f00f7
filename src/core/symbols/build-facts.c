/* Looks at no more of a file than each question needs, since every launch asks them. */
#include "core/symbols/build-facts.h"

#include "core/symbols/module-files.h"
#include "core/symbols/optimisation.h"

#include <dwarf.h>

/* The user's own objects come first on a linker's command line. */
#define UNITS_JUDGED 5
/* libdw unpacks all compressed sections at once, which past this size would delay the launch. */
#define COMPRESSED_LIMIT ((uint64_t)256 << 10)
#define MOST_SEARCHED (32 << 20)
#define GLIBC_VERSION "GLIBC_2."

static TlModuleFiles *find_files(const char *path) {
  return tl_module_files_find(path, NULL, &(TlSymbolSearch){0});
}

TlSymbolStatus tl_build_facts_symbols(const char *path) {
  g_autoptr(TlModuleFiles) files = find_files(path);
  return tl_module_files_status(files);
}

static bool is_slow_to_open(const TlElfFile *file) {
  GElf_Shdr header;
  return !gelf_getshdr(tl_elf_file_section(file, ".debug_info"), &header) ||
         (header.sh_flags & SHF_COMPRESSED && header.sh_size > COMPRESSED_LIMIT);
}

bool tl_build_facts_unoptimised(const char *path) {
  g_autoptr(TlModuleFiles) files = find_files(path);
  const TlElfFile *file = tl_module_files_with_lines(files);
  if (!file || files->common || is_slow_to_open(file))
    return false;
  Dwarf *dwarf = dwarf_begin_elf(file->elf, DWARF_C_READ, NULL);
  int verdict = 0;
  Dwarf_CU *cu = NULL;
  Dwarf_Die unit;
  Dwarf_Die split;
  uint8_t type;
  for (int i = 0;
       i < UNITS_JUDGED && dwarf_get_units(dwarf, cu, &cu, NULL, &type, &unit, &split) == 0; i++) {
    verdict += tl_optimisation_judge(type == DW_UT_skeleton && split.addr ? &split : &unit);
  }
  dwarf_end(dwarf);
  return verdict < 0;
}

static const Elf_Data *dynamic_names(const TlElfFile *file) {
  const Elf_Data *names = elf_rawdata(tl_elf_file_section(file, ".dynstr"), NULL);
  return names && names->d_size && ((char *)names->d_buf)[names->d_size - 1] == '\0' ? names : NULL;
}

bool tl_build_facts_thread_sanitizer(const char *path) {
  static const char entry[] = "__tsan_init";
  g_autoptr(TlElfFile) file = tl_elf_file_open(path);
  const Elf_Data *names = dynamic_names(file);
  return names && memmem(names->d_buf, names->d_size, entry, sizeof entry);
}

/* By the runtimes' own messages, which outlast stripping. */
bool tl_build_facts_static_openmp(const char *path) {
  static const char *const signs[] = {"\nlibgomp: ", "LLVM OMP version", "Intel(R) OMP version"};
  g_autoptr(TlElfFile) file = tl_elf_file_open(path);
  const Elf_Data *texts = elf_rawdata(tl_elf_file_section(file, ".rodata"), NULL);
  for (size_t i = 0; texts && texts->d_size < MOST_SEARCHED && i < G_N_ELEMENTS(signs); i++)
    if (memmem(texts->d_buf, texts->d_size, signs[i], strlen(signs[i])))
      return true;
  return false;
}

unsigned tl_build_facts_glibc(const char *path) {
  g_autoptr(TlElfFile) file = tl_elf_file_open(path);
  const Elf_Data *names = dynamic_names(file);
  if (!names)
    return 0;
  const char *end = (const char *)names->d_buf + names->d_size;
  unsigned newest = 0;
  for (const char *next = names->d_buf;
       (next = memmem(next, (size_t)(end - next), GLIBC_VERSION, strlen(GLIBC_VERSION)));) {
    next += strlen(GLIBC_VERSION);
    newest = MAX(newest, (unsigned)g_ascii_strtoull(next, NULL, 10));
  }
  return newest;
}
