/* An open ELF file, mapped so that only the parts that are used get read. */
#pragma once

#include <gelf.h>
#include <glib.h>
#include <stdbool.h>

typedef struct {
  Elf *elf;
  char *path;
  char *build_id; /* hexadecimal, or NULL */
  int descriptor;
  void *image; /* for a file that was unpacked from another */
} TlElfFile;

/* NULL unless path is a regular ELF file. */
TlElfFile *tl_elf_file_open(const char *path);
/* The file of symbols that MiniDebugInfo packs into a stripped file, or NULL. */
TlElfFile *tl_elf_file_open_mini_debug_info(const TlElfFile *file);
void tl_elf_file_free(TlElfFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlElfFile, tl_elf_file_free)

/* Keeps only the mapping, since a run can have more modules than a process has descriptors. */
void tl_elf_file_close_descriptor(TlElfFile *file);

/* These two find only sections that have contents, and accept a NULL file. */
Elf_Scn *tl_elf_file_section(const TlElfFile *file, const char *name);
bool tl_elf_file_has_lines(const TlElfFile *file);

/* The machine code from address to the end of its segment, or NULL. */
const uint8_t *tl_elf_file_code(const TlElfFile *file, uint64_t address, size_t *length);
/* The checksum that a debug link holds. */
uint32_t tl_elf_file_checksum(const TlElfFile *file);
/* A build-id in hexadecimal; NULL if length is not positive. */
char *tl_elf_file_format_id(const void *bytes, ssize_t length);
