#include "core/record/spool-writer.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <sys/uio.h>

#define MOST_AT_ONCE 256
#define NOTES_ROOM 16384

struct TlSpoolWriter {
  int fd;
  uint64_t size, limit;
  uint64_t file_limit; /* writing past it would raise SIGXFSZ */
  uint32_t notes;
  bool full, finishing;
  int cause;
};

TlSpoolWriter *tl_spool_writer_open(const char *path, uint64_t limit) {
  int fd = g_open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (fd < 0)
    return NULL;
  struct rlimit file_limit = {RLIM_INFINITY};
  getrlimit(RLIMIT_FSIZE, &file_limit);
  TlSpoolWriter *writer = g_new(TlSpoolWriter, 1);
  *writer = (TlSpoolWriter){
      .fd = fd, .limit = limit ? limit : UINT64_MAX, .file_limit = file_limit.rlim_cur};

  uint64_t end = (uint64_t)lseek(fd, 0, SEEK_END);
  TlRawChunk chunk;
  while (pread(fd, &chunk, sizeof chunk, (off_t)writer->size) == sizeof chunk &&
         tl_raw_chunk_is_whole(&chunk) && writer->size + chunk.used <= end) {
    writer->size += chunk.used;
    writer->notes += chunk.stream == 0;
  }
  return writer;
}

void tl_spool_writer_free(TlSpoolWriter *writer) {
  close(writer->fd);
  g_free(writer);
}

static void fill(TlSpoolWriter *writer, int cause) {
  if (!writer->full)
    writer->cause = cause;
  writer->full = true;
}

/* Writes all of the parts or none. */
static bool append(TlSpoolWriter *writer, const struct iovec *parts, size_t count, size_t bytes) {
  errno = EFBIG;
  if (writer->size + bytes <= writer->file_limit) {
    errno = ENOSPC;
    if (pwritev(writer->fd, parts, (int)count, (off_t)writer->size) == (ssize_t)bytes) {
      writer->size += bytes;
      return true;
    }
  }
  fill(writer, errno);
  if (ftruncate(writer->fd, (off_t)writer->size) != 0)
    writer->file_limit = 0;
  return false;
}

/* How many more bytes of chunks fit, and the error number for going past that. A result is about
 * a fifth of its spool, and what is left in the arena at the end must still follow. */
static uint64_t find_room(const TlSpoolWriter *writer, int *cause) {
  uint64_t file_room = writer->file_limit - MIN(writer->file_limit, writer->size + NOTES_ROOM);
  uint64_t room = UINT64_MAX;
  struct statvfs disk;
  if (!writer->finishing && fstatvfs(writer->fd, &disk) == 0 && disk.f_blocks > 0) {
    uint64_t available = disk.f_bavail * disk.f_frsize;
    room = (available - MIN(available, writer->size / 2 + (2 << 20))) / 2;
    *cause = ENOSPC;
  }
  if (file_room < room) {
    room = file_room;
    *cause = EFBIG;
  }
  if (!writer->finishing && writer->limit - MIN(writer->limit, writer->size) < room) {
    room = writer->limit - MIN(writer->limit, writer->size);
    *cause = 0;
  }
  return room;
}

size_t tl_spool_writer_add(TlSpoolWriter *writer, const TlRawChunk *const *chunks, size_t count) {
  g_assert(count <= MOST_AT_ONCE);
  TlRawChunk headers[MOST_AT_ONCE];
  struct iovec parts[2 * MOST_AT_ONCE];
  int cause = 0;
  uint64_t room = count ? find_room(writer, &cause) : 0;
  size_t taken = 0, n_parts = 0, bytes = 0;
  for (; taken < count; taken++) {
    /* A copy, so that the length that is written is the one that was checked. */
    const TlRawChunk *chunk = chunks[taken];
    TlRawChunk *header = &headers[taken];
    *header = (TlRawChunk){chunk->magic, chunk->stream, chunk->sequence, chunk->used};
    if (!tl_raw_chunk_is_whole(header) || header->stream == 0)
      continue;
    if (bytes + header->used > room) {
      fill(writer, cause);
      break;
    }
    parts[n_parts++] = (struct iovec){header, sizeof *header};
    parts[n_parts++] = (struct iovec){(void *)(chunk + 1), header->used - sizeof *header};
    bytes += header->used;
  }
  return n_parts == 0 || append(writer, parts, n_parts, bytes) ? taken : 0;
}

void tl_spool_writer_note(TlSpoolWriter *writer, const TlRawEvent *event, size_t size) {
  struct {
    TlRawChunk chunk;
    TlRawEvent event;
    char payload[72];
  } note = {{TL_RAW_CHUNK_MAGIC, 0, writer->notes}};
  g_assert(size <= sizeof note - sizeof note.chunk);
  memcpy((char *)&note + sizeof note.chunk, event, size);
  note.event.size = (uint8_t)((size + 15) / 16);
  note.chunk.used = (uint32_t)sizeof note.chunk + 16U * note.event.size;
  writer->notes += append(writer, &(struct iovec){&note, note.chunk.used}, 1, note.chunk.used);
}

uint64_t tl_spool_writer_size(const TlSpoolWriter *writer) {
  return writer->size;
}

bool tl_spool_writer_is_full(const TlSpoolWriter *writer, int *cause) {
  *cause = writer->cause;
  return writer->full;
}

void tl_spool_writer_use_reserve(TlSpoolWriter *writer) {
  writer->finishing = true;
}
