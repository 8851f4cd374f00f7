/* How a member of a struct appears as a column of a table. For the store's own use.
 *
 * One description serves to create a table, to write it, to read it back and to check it.
 */
#pragma once

#include "core/model/run.h"
#include "core/store/value.h"

typedef enum {
  TL_AS_NUMBER,
  TL_AS_TIME,
  TL_AS_FLAG,
  TL_AS_ID,
  TL_AS_KEYWORD,
  TL_AS_TEXT,
  TL_AS_BYTES,
  /* The rest are worked out for SQL's sake, and never read back. */
  TL_AS_FUNCTION, /* these four, of the user frame of the stack in the member */
  TL_AS_FILE,
  TL_AS_LINE,
  TL_AS_MODULE,
  TL_AS_DERIVED_NUMBER,
  TL_AS_DERIVED_TEXT,
} TlAttributeType;

/* The number that stands for NULL. */
typedef enum {
  TL_ALWAYS_KNOWN,
  TL_UNKNOWN_IS_ZERO,
  TL_UNKNOWN_IS_MINUS_ONE,
} TlUnknown;

typedef struct {
  const char *name; /* NULL ends a list */
  TlAttributeType type;
  size_t offset, size;
  TlUnknown unknown;
  size_t rows;                 /* of an id: where in a TlRun its table is */
  TlTerms terms;               /* of a keyword... */
  const char *const *keywords; /* ...unless these are given */
  uint8_t bits;                /* of a flag that shares its member */
  TlValue (*derive)(const TlRun *run, uint32_t id, const void *row);
} TlAttribute;

/* For lists of attributes. Define TL_STRUCT as the struct that they describe. */
#define TL_MEMBER(member)                                                                          \
  .offset = offsetof(TL_STRUCT, member), .size = sizeof(((TL_STRUCT *)NULL)->member)
#define TL_ID(member, table)                                                                       \
  TL_AS_ID, TL_MEMBER(member), .unknown = TL_UNKNOWN_IS_ZERO, .rows = offsetof(TlRun, table)
// clang-format off
#define TL_PLACE(prefix, stack)                         \
  {prefix "function", TL_AS_FUNCTION, TL_MEMBER(stack)}, \
  {prefix "file", TL_AS_FILE, TL_MEMBER(stack)},         \
  {prefix "line", TL_AS_LINE, TL_MEMBER(stack)}
// clang-format on

static inline bool tl_attribute_is_stored(const TlAttribute *attribute) {
  return attribute->type < TL_AS_FUNCTION;
}

/* Appends "name TYPE" for each of a list, with commas between. */
void tl_attributes_declare(const TlAttribute *attributes, GString *sql);

TlValue tl_attribute_get(const TlAttribute *attribute, const TlRun *run, uint32_t id,
                         const void *row);
/* Sets a stored attribute from a file's value. False if no result could hold that value. */
bool tl_attribute_set(const TlAttribute *attribute, TlRun *run, void *row, const TlValue *value);
/* Whether an id's row exists. */
bool tl_attribute_refers_within(const TlAttribute *attribute, const TlRun *run, const void *row);
