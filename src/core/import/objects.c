/* An object is an address and a lifetime. In shared memory, the address is a file and an offset. */
#include "core/import/importer.h"

typedef struct {
  uint64_t start, end, offset;
  GHashTable *objects;
} Mapping;

/* Where an object of the run was, kept until the end, when all of its image's modules are known. */
typedef struct {
  const TlImage *image;
  uint32_t generation;
} Place;

static const TlObjectType types[TL_RAW_N_KINDS] = {
    [TL_RAW_MUTEX] = TL_OBJECT_MUTEX,
    [TL_RAW_RWLOCK] = TL_OBJECT_RWLOCK,
    [TL_RAW_SPINLOCK] = TL_OBJECT_SPINLOCK,
    [TL_RAW_CONDITION] = TL_OBJECT_CONDITION,
    [TL_RAW_SEMAPHORE] = TL_OBJECT_SEMAPHORE,
    [TL_RAW_BARRIER] = TL_OBJECT_BARRIER,
    [TL_RAW_ONCE] = TL_OBJECT_ONCE,
    [TL_RAW_FUTEX] = TL_OBJECT_FUTEX,
    [TL_RAW_ANNOTATED] = TL_OBJECT_ANNOTATED,
    [TL_RAW_CRITICAL] = TL_OBJECT_CRITICAL,
    [TL_RAW_OPENMP_LOCK] = TL_OBJECT_OPENMP_LOCK,
    [TL_RAW_ORDERED_BLOCK] = TL_OBJECT_ORDERED,
};

void tl_live_object_unref(void *data) {
  TlLiveObject *object = data;
  if (--object->references > 0)
    return;
  if (object->sync && object->sync->pending)
    g_array_unref(object->sync->pending);
  g_free(object->sync);
  g_free(object);
}

static GHashTable *object_table_new(void) {
  return g_hash_table_new_full(tl_import_hash_address, NULL, NULL, tl_live_object_unref);
}

void tl_import_open_objects(TlImage *image, const TlImage *parent) {
  image->objects = object_table_new();
  image->mappings =
      parent ? g_array_copy(parent->mappings) : g_array_new(false, false, sizeof(Mapping));
}

void tl_import_mapping(TlImporter *importer, TlImage *image, const TlSpoolEvent *event) {
  uint64_t file[2];
  tl_spool_event_read(event, file, sizeof file);
  g_autoptr(GBytes) key = g_bytes_new(file, sizeof file);
  Mapping mapping = {event->raw.object, event->raw.value, event->raw.extra,
                     g_hash_table_lookup(importer->shared_files, key)};
  if (!mapping.objects)
    g_hash_table_insert(importer->shared_files, g_steal_pointer(&key),
                        mapping.objects = object_table_new());

  for (unsigned i = image->mappings->len; i-- > 0;) {
    const Mapping *old = &g_array_index(image->mappings, Mapping, i);
    if (old->start < mapping.end && mapping.start < old->end)
      g_array_remove_index_fast(image->mappings, i);
  }
  g_array_append_val(image->mappings, mapping);
}

/* The table that the event's object belongs in, and its key there. */
static GHashTable *find_table(const TlImage *image, const TlRawEvent *event, void **key) {
  for (size_t i = 0; event->flags & TL_RAW_SHARED && i < image->mappings->len; i++) {
    const Mapping *mapping = &g_array_index(image->mappings, Mapping, i);
    if (event->object >= mapping->start && event->object < mapping->end) {
      *key = GSIZE_TO_POINTER(event->object - mapping->start + mapping->offset);
      return mapping->objects;
    }
  }
  *key = GSIZE_TO_POINTER(event->object);
  return image->objects;
}

static TlLiveObject *find(TlImporter *importer, TlImage *image, const TlRawEvent *event,
                          bool renew) {
  if (event->kind >= TL_RAW_N_KINDS || !types[event->kind])
    return NULL;
  void *key;
  GHashTable *table = find_table(image, event, &key);
  TlLiveObject *object = renew ? NULL : g_hash_table_lookup(table, key);
  if (!object || object->kind != event->kind) {
    object = g_new(TlLiveObject, 1);
    *object = (TlLiveObject){.address = event->object,
                             .image = image,
                             .references = 1,
                             .kind = event->kind,
                             .type = (uint8_t)types[event->kind]};
    g_hash_table_insert(table, key, object);
  }
  if (table == image->objects)
    *tl_import_recent_object(importer, event->object) = object;
  return object;
}

TlLiveObject *tl_import_object(TlImporter *importer, TlImage *image, const TlRawEvent *event,
                               TlStackId stack) {
  TlLiveObject *object = *tl_import_recent_object(importer, event->object);
  if (G_UNLIKELY(!object || object->address != event->object || object->image != image ||
                 object->kind != event->kind || event->flags & TL_RAW_SHARED))
    object = find(importer, image, event, false);
  if (G_UNLIKELY(object && object->type == TL_OBJECT_FUTEX && stack)) {
    TlObjectType told = tl_import_type_of_stack(importer, stack, TL_OBJECT_FUTEX);
    object->type = (uint8_t)(tl_object_type_is_between_ranks(told) ? TL_OBJECT_FUTEX : told);
    if (object->id)
      tl_run_object(importer->run, object->id)->type = object->type;
  }
  if (G_UNLIKELY(object && !object->created_stack && stack)) {
    object->created_stack = stack;
    if (object->id)
      tl_run_object(importer->run, object->id)->created_stack = stack;
  }
  return object;
}

void tl_import_init_object(TlImporter *importer, TlImage *image, const TlRawEvent *event,
                           TlStackId stack) {
  TlLiveObject *object = find(importer, image, event, true);
  if (object) {
    object->created_stack = stack;
    object->initialised = true;
  }
}

void tl_import_destroy_object(TlImporter *importer, TlImage *image, const TlRawEvent *event,
                              TlStackId stack) {
  void *key;
  GHashTable *table = find_table(image, event, &key);
  TlLiveObject *object = g_hash_table_lookup(table, key);
  if (!object)
    return;
  /* A thread may have been woken and not yet have said so. */
  if (object->id || (object->sync && object->sync->waiters.length))
    tl_run_object(importer->run, tl_import_object_id(importer, object))->closed_stack = stack;
  *tl_import_recent_object(importer, event->object) = NULL;
  g_hash_table_remove(table, key);
}

TlObjectId tl_import_add_object(TlImporter *importer, TlLiveObject *object) {
  object->id = tl_run_add_object(
      importer->run,
      &(TlObject){.type = object->type,
                  .process = object->image->process->id,
                  .address = object->address,
                  .origin = object->initialised ? TL_ORIGIN_INIT : TL_ORIGIN_FIRST_USE,
                  .created_stack = object->created_stack});
  if (!importer->object_places)
    importer->object_places = g_array_new(false, true, sizeof(Place));
  g_array_set_size(importer->object_places, object->id + 1);
  g_array_index(importer->object_places, Place, object->id) =
      (Place){object->image, object->image->generation};
  return object->id;
}

TlObjectId tl_import_site_object(TlImporter *importer, const TlLiveThread *thread,
                                 TlObjectType type, TlStackId stack) {
  void *key =
      GSIZE_TO_POINTER((uint64_t)tl_run_stack(importer->run, stack)->user_frame << 8 | type);
  TlObjectId id = GPOINTER_TO_UINT(g_hash_table_lookup(importer->site_objects, key));
  if (!id) {
    id = tl_run_add_object(
        importer->run,
        &(TlObject){.type = type, .process = thread->process->id, .created_stack = stack});
    g_hash_table_insert(importer->site_objects, key, GUINT_TO_POINTER(id));
  }
  return id;
}

void tl_import_forget_objects(TlImporter *importer, TlImage *image, uint64_t start, uint64_t end) {
  if (g_hash_table_size(image->objects) == 0)
    return;
  GHashTableIter iterator;
  g_hash_table_iter_init(&iterator, image->objects);
  for (void *key; g_hash_table_iter_next(&iterator, &key, NULL);)
    if (GPOINTER_TO_SIZE(key) >= start && GPOINTER_TO_SIZE(key) < end) {
      *tl_import_recent_object(importer, GPOINTER_TO_SIZE(key)) = NULL;
      g_hash_table_iter_remove(&iterator);
    }
}

void tl_import_finish_objects(TlImporter *importer) {
  GArray *places = importer->object_places;
  for (TlObjectId id = 1; places && id < places->len; id++) {
    const Place *place = &g_array_index(places, Place, id);
    TlObject *object = tl_run_object(importer->run, id);
    uint64_t address = object->address;
    object->module = place->image ? tl_import_locate(place->image, place->generation, &address) : 0;
    if (object->module) {
      object->module_address = address;
      TlObject unnamed = *object;
      tl_symbols_name_object(importer->symbols, id);
      tl_import_rename_object(importer, object);
      if (!object->variable || object->type == TL_OBJECT_CRITICAL) {
        object->created_stack = unnamed.created_stack;
        object->origin = unnamed.origin;
      }
    } else if (place->image && !object->variable) {
      tl_symbols_name_member(importer->symbols, id);
    }
  }
}
