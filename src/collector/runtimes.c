#include "collector/runtimes.h"

#include <errno.h>

static const char *last_part(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

/* Whether a module asks for an OpenMP runtime by another name than that one has. */
static bool needs_another(const struct link_map *map, const TlRuntime *runtime) {
  const char *strings = NULL;
  for (const ElfW(Dyn) *entry = map->l_ld; entry->d_tag != DT_NULL; entry++)
    if (entry->d_tag == DT_STRTAB)
      strings = (const char *)(entry->d_un.d_ptr + (entry->d_un.d_ptr < map->l_addr) * map->l_addr);
  for (const ElfW(Dyn) *entry = map->l_ld; strings && entry->d_tag != DT_NULL; entry++) {
    const char *name = entry->d_tag == DT_NEEDED ? strings + entry->d_un.d_val : "";
    if ((!strncmp(name, "libgomp", 7) || !strncmp(name, "libomp", 6) ||
         !strncmp(name, "libiomp", 7)) &&
        strcmp(name, last_part(runtime->map->l_name)) != 0)
      return true;
  }
  return false;
}

/* The library with name that a module and what it needs have, as the loader would find it. */
static const struct link_map *provider(const struct link_map *map, const char *name) {
  void *handle = map && map->l_name[0] ? dlopen(map->l_name, RTLD_LAZY | RTLD_NOLOAD) : NULL;
  void *function = handle ? dlsym(handle, name) : NULL;
  if (handle)
    TL_REAL(dlclose)(handle);
  return tl_modules_is_collector((uintptr_t)function) ? NULL : tl_modules_find((uintptr_t)function);
}

static uint32_t resolve(TlFamily *family, const struct link_map *user) {
  const char *sign = family->names[0];
  const struct link_map *map = tl_modules_find((uintptr_t)dlsym(RTLD_NEXT, sign));
  bool global = map != NULL;
  map = map ? map : provider(user, sign);
  /* After a tail call, the address is in whatever called the runtime's user. */
  for (const struct link_map *any = _r_debug.r_map; any && !map; any = any->l_next)
    map = provider(any, sign);
  if (!map)
    return 0;

  uint32_t index = 0;
  while (index < TL_MOST_RUNTIMES && family->runtimes[index].map != map)
    index++;
  if (index == TL_MOST_RUNTIMES)
    index = family->n_runtimes++ % TL_MOST_RUNTIMES;
  void *handle = global ? RTLD_NEXT : dlopen(map->l_name, RTLD_LAZY | RTLD_NOLOAD);
  for (size_t i = 0; family->names[i]; i++)
    family->runtimes[index].functions[i] = (TlForward)dlsym(handle, family->names[i]);
  family->runtimes[index].map = map;
  if (!global)
    TL_REAL(dlclose)(handle);
  return 1 + index;
}

const TlRuntime *tl_runtimes_find(TlFamily *family, uintptr_t address, const TlRuntime *likely) {
  const struct link_map *user = tl_modules_find(address);
  uint64_t hash = ((uintptr_t)user ^ (uint64_t)tl_modules_closes << 48) * 0x9e3779b97f4a7c15U;
  _Atomic uint64_t *slot = &family->users[hash >> 56];
  uint64_t entry = *slot;
  if (TL_LIKELY(entry >> 8 == hash << 8 >> 8 && entry & 0xff))
    return &family->runtimes[(entry & 0xff) - 1];
  if (likely && (!user || !needs_another(user, likely)))
    return likely;

  int saved_errno = errno;
  uint32_t found = resolve(family, user);
  dlerror();
  errno = saved_errno;
  /* Only a weak reference can lead here. The loader, too, ends a program that calls one. */
  if (!found)
    abort();
  *slot = hash << 8 | found;
  return &family->runtimes[found - 1];
}
