#include "collector/modules.h"

#include "collector/kernel.h"

#include <fcntl.h>
#include <sys/auxv.h>

#define MOST_MODULES 4096
#define MOST_PATH (TL_RAW_MOST_BYTES - sizeof(TlRawEvent) - sizeof(TlRawModule))

extern const char __ehdr_start[] __attribute__((visibility("hidden")));
extern const char _end[] __attribute__((visibility("hidden")));

_Atomic uint32_t tl_modules_generation, tl_modules_closes;

/* The modules written so far. An entry with address 0 is free. */
static struct {
  _Atomic uintptr_t address; /* of its dynamic section */
  uint64_t name_hash;
} known[MOST_MODULES];
static _Atomic uint32_t n_known;

static const struct link_map *find(uintptr_t address, const void **start) {
  struct dl_find_object found;
  if (_dl_find_object((void *)address, &found) != 0)
    return NULL;
  if (start)
    *start = found.dlfo_map_start;
  return found.dlfo_link_map;
}

const struct link_map *tl_modules_find(uintptr_t address) {
  return find(address, NULL);
}

bool tl_modules_is_collector(uintptr_t address) {
  return address >= (uintptr_t)__ehdr_start && address < (uintptr_t)_end;
}

const char *tl_modules_collector(void) {
  const struct link_map *map = find((uintptr_t)__ehdr_start, NULL);
  return map ? map->l_name : "";
}

const char *tl_modules_executable(void) {
  static char path[MOST_PATH / 2];
  if (!path[0] && TL_KERNEL(readlinkat, AT_FDCWD, "/proc/self/exe", path, sizeof path - 1) < 0) {
    const char *started_by = (const char *)getauxval(AT_EXECFN);
    strncpy(path, started_by ? started_by : "?", sizeof path - 1);
  }
  return path;
}

static uint64_t hash_name(const char *name) {
  uint64_t hash = 0;
  while (*name)
    hash = hash * 131 + (uint8_t)*name++;
  return hash;
}

static void read_build_id(const char *notes, const ElfW(Phdr) * segment, TlRawModule *module) {
  size_t round = segment->p_align == 8 ? 7 : 3;
  for (size_t at = 0; at + sizeof(ElfW(Nhdr)) <= segment->p_memsz;) {
    const ElfW(Nhdr) *note = (const void *)(notes + at);
    size_t description = (at + sizeof *note + note->n_namesz + round) & ~round;
    at = (description + note->n_descsz + round) & ~round;
    if (note->n_type == NT_GNU_BUILD_ID && note->n_namesz == sizeof "GNU" &&
        at <= segment->p_memsz && note->n_descsz <= sizeof module->build_id) {
      module->build_id_size = (uint8_t)note->n_descsz;
      memcpy(module->build_id, notes + description, note->n_descsz);
    }
  }
}

static void read_segments(const struct link_map *map, const ElfW(Ehdr) * header,
                          TlRawModule *module) {
  const ElfW(Phdr) *segments = (const void *)getauxval(AT_PHDR);
  size_t count = getauxval(AT_PHNUM);
  if (map->l_name[0]) {
    segments = (const void *)((const char *)header + header->e_phoff);
    bool readable = memcmp(header->e_ident, ELFMAG, SELFMAG) == 0 &&
                    header->e_phoff + header->e_phnum * sizeof *segments <= 4096;
    count = readable ? header->e_phnum : 0;
  }
  *module = (TlRawModule){.start = UINT64_MAX};
  for (const ElfW(Phdr) *segment = segments; segment < segments + count; segment++) {
    uintptr_t start = map->l_addr + segment->p_vaddr;
    if (segment->p_type == PT_NOTE) {
      read_build_id((const char *)start, segment, module);
    } else if (segment->p_type == PT_LOAD) {
      module->start = start < module->start ? start : module->start;
      module->end = start + segment->p_memsz;
    }
  }
}

static bool write_module(const struct link_map *map, const void *header) {
  const char *name = map->l_name[0] ? map->l_name : tl_modules_executable();
  size_t name_size = strlen(name) + 1;
  bool relative = name[0] != '/' && !tl_process.confined;
  size_t room = relative || name_size > MOST_PATH ? MOST_PATH : name_size;
  TlRawEvent *event = tl_log_reserve(tl_log_round_size(sizeof *event + sizeof(TlRawModule) + room));
  if (!event)
    return false;

  *event =
      (TlRawEvent){.type = TL_RAW_MODULE, .object = map->l_addr, .value = tl_modules_generation};
  TlRawModule *module = (TlRawModule *)(event + 1);
  read_segments(map, header, module);
  long folder_size = relative ? TL_KERNEL(getcwd, module->path, room) : 0;
  size_t used = folder_size > 0 ? (size_t)folder_size : 0;
  if (used + name_size > room)
    return true;
  if (used)
    module->path[used - 1] = '/';
  memcpy(module->path + used, name, name_size);
  tl_log_commit(event, tl_log_round_size(sizeof *event + sizeof *module + used + name_size));
  return true;
}

void tl_modules_announce(uintptr_t address) {
  const void *header;
  const struct link_map *map = find(address, &header);
  if (!map || tl_modules_is_collector(address) || (uintptr_t)header == getauxval(AT_SYSINFO_EHDR))
    return;
  for (uint32_t i = 0; i < n_known; i++)
    if (known[i].address == (uintptr_t)map->l_ld)
      return;
  if (!write_module(map, header))
    return;

  for (uint32_t i = 0; i < MOST_MODULES; i++) {
    uintptr_t none = 0;
    if (!known[i].address &&
        atomic_compare_exchange_strong(&known[i].address, &none, (uintptr_t)map->l_ld)) {
      known[i].name_hash = hash_name(map->l_name);
      for (uint32_t n = n_known; n <= i && !atomic_compare_exchange_weak(&n_known, &n, i + 1);) {
      }
      return;
    }
  }
}

void tl_modules_announce_all(void) {
  if (!tl_log_enter(TL_RAW_PAUSED))
    return;
  for (const struct link_map *map = _r_debug.r_map; map; map = map->l_next)
    tl_modules_announce((uintptr_t)map->l_ld);
  tl_log_leave();
}

static int announce_listed(struct dl_phdr_info *info, size_t size, void *unused) {
  if (!tl_log_enter(TL_RAW_PAUSED))
    return 1;
  for (size_t i = 0; i < info->dlpi_phnum; i++)
    if (info->dlpi_phdr[i].p_type == PT_DYNAMIC)
      tl_modules_announce(info->dlpi_addr + info->dlpi_phdr[i].p_vaddr);
  tl_log_leave();
  return 0;
}

static int keep_if_listed(struct dl_phdr_info *info, size_t size, void *data) {
  uint8_t *loaded = data;
  for (size_t i = 0; i < info->dlpi_phnum; i++) {
    uintptr_t address = info->dlpi_addr + info->dlpi_phdr[i].p_vaddr;
    for (uint32_t k = 0; info->dlpi_phdr[i].p_type == PT_DYNAMIC && k < n_known; k++)
      if (known[k].address == address && known[k].name_hash == hash_name(info->dlpi_name))
        loaded[k / 8] |= (uint8_t)(1 << k % 8);
  }
  return 0;
}

/* The caller is about to take the loader's locks anyway, so here they may be used. */
TL_WRAPPER int dlclose(void *handle) {
  dl_iterate_phdr(announce_listed, NULL);
  int result = TL_REAL(dlclose)(handle);
  tl_modules_closes++;

  uint8_t loaded[MOST_MODULES / 8] = {0};
  uint32_t count = n_known;
  if (count > 0)
    dl_iterate_phdr(keep_if_listed, loaded);
  for (uint32_t k = 0; k < count; k++) {
    uintptr_t address = loaded[k / 8] & 1 << k % 8 ? 0 : atomic_exchange(&known[k].address, 0);
    if (address)
      tl_log_note(
          TL_RAW_PAUSED, NULL,
          (TlRawEvent){.type = TL_RAW_UNLOAD, .object = address, .value = ++tl_modules_generation});
  }
  return result;
}
