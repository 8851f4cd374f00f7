/* Tells programs from scripts by their first bytes. */
#include "core/record/program-file.h"

#include "core/symbols/regular-file.h"

#include <unistd.h>

/* As much as the kernel reads. */
#define HEAD_SIZE 256
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static void read_script_line(TlProgramFile *file, char *line) {
  char *end = strchrnul(line, '\n');
  file->crlf = end[-1] == '\r';
  *end = '\0';
  const char *blanks = " \t\r";
  char *rest;
  const char *word = strtok_r(line + strlen("#!"), blanks, &rest);
  if (word && g_str_has_suffix(word, "/env")) {
    /* With options or variables, env may look elsewhere than on our PATH. */
    const char *command = strtok_r(NULL, blanks, &rest);
    if (command && *command != '-' && !strchr(command, '='))
      word = command;
  }
  file->kind = word ? TL_PROGRAM_SCRIPT : TL_PROGRAM_TEXT;
  file->interpreter = g_strdup(word);
}

TlProgramFile *tl_program_file_read(const char *path) {
  TlProgramFile *file = g_new0(TlProgramFile, 1);
  int descriptor = tl_regular_file_open(path);
  if (descriptor < 0)
    return file;
  char head[HEAD_SIZE + 1] = "";
  ssize_t length = read(descriptor, head, HEAD_SIZE);
  close(descriptor);
  if (g_str_has_prefix(head, "#!"))
    read_script_line(file, head);
  else if (g_str_has_prefix(head, BYTE_ORDER_MARK "#!"))
    file->kind = TL_PROGRAM_MARKED;
  else if ((file->headers = tl_elf_headers_read(path)))
    file->kind = TL_PROGRAM_ELF;
  else if (length >= 0)
    file->kind = strlen(head) < (size_t)length ? TL_PROGRAM_OTHER : TL_PROGRAM_TEXT;
  return file;
}

void tl_program_file_free(TlProgramFile *file) {
  g_clear_pointer(&file->headers, tl_elf_headers_free);
  g_free(file->interpreter);
  g_free(file);
}
