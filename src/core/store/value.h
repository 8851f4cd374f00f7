/* One value as SQL knows it. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef enum {
  TL_VALUE_NULL,
  TL_VALUE_INTEGER,
  TL_VALUE_REAL,
  TL_VALUE_TEXT,
  TL_VALUE_BYTES,
} TlValueType;

typedef struct {
  TlValueType type;
  union {
    int64_t integer;
    double real;
    const char *text; /* also the bytes */
  };
  size_t size;   /* of the bytes */
  char *to_free; /* the text again, if it was made for this value */
} TlValue;

static inline TlValue tl_value_integer(int64_t integer) {
  return (TlValue){.type = TL_VALUE_INTEGER, .integer = integer};
}

static inline TlValue tl_value_nonzero(int64_t integer) {
  return (TlValue){.type = integer ? TL_VALUE_INTEGER : TL_VALUE_NULL, .integer = integer};
}

static inline TlValue tl_value_text(const char *text) {
  return (TlValue){.type = text ? TL_VALUE_TEXT : TL_VALUE_NULL, .text = text};
}

static inline TlValue tl_value_take_text(char *text) {
  return (TlValue){.type = TL_VALUE_TEXT, .text = text, .to_free = text};
}
