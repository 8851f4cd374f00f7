/* Moves values between structs and SQL. */
#include "core/store/attribute.h"

static const char *sql_type(TlAttributeType type) {
  switch (type) {
  case TL_AS_KEYWORD:
  case TL_AS_TEXT:
  case TL_AS_FUNCTION:
  case TL_AS_FILE:
  case TL_AS_MODULE:
  case TL_AS_DERIVED_TEXT:
    return "TEXT";
  case TL_AS_BYTES:
    return "BLOB";
  default:
    return "INTEGER";
  }
}

void tl_attributes_declare(const TlAttribute *attributes, GString *sql) {
  for (const TlAttribute *attribute = attributes; attribute->name; attribute++)
    g_string_append_printf(sql, "%s%s %s", attribute == attributes ? "" : ", ", attribute->name,
                           sql_type(attribute->type));
}

static int64_t load(const TlAttribute *attribute, const void *row) {
  const void *member = (const char *)row + attribute->offset;
  if (attribute->size == 1)
    return *(const uint8_t *)member;
  if (attribute->size == 8)
    return *(const int64_t *)member;
  if (attribute->unknown == TL_UNKNOWN_IS_MINUS_ONE)
    return *(const int32_t *)member;
  return *(const uint32_t *)member;
}

static void store(const TlAttribute *attribute, void *row, int64_t number) {
  void *member = (char *)row + attribute->offset;
  if (attribute->size == 1)
    *(uint8_t *)member = (uint8_t)number;
  else if (attribute->size == 8)
    *(int64_t *)member = number;
  else
    *(uint32_t *)member = (uint32_t)number;
}

static TlValue get_number(const TlAttribute *attribute, int64_t number) {
  if (attribute->unknown == TL_UNKNOWN_IS_MINUS_ONE && number < 0)
    return (TlValue){TL_VALUE_NULL};
  return attribute->unknown == TL_UNKNOWN_IS_ZERO ? tl_value_nonzero(number)
                                                  : tl_value_integer(number);
}

static const char *get_keyword(const TlAttribute *attribute, int64_t number) {
  if (attribute->unknown == TL_UNKNOWN_IS_ZERO && number == 0)
    return NULL;
  if (!attribute->keywords)
    return tl_term_keyword(attribute->terms, (unsigned)number);
  const char *const *keyword = attribute->keywords;
  for (; *keyword && number > 0; number--)
    keyword++;
  return *keyword;
}

static TlValue get_bytes(GBytes *bytes) {
  TlValue value = {bytes ? TL_VALUE_BYTES : TL_VALUE_NULL};
  if (bytes)
    value.text = g_bytes_get_data(bytes, &value.size);
  return value;
}

static TlValue get_place(TlAttributeType type, const TlRun *run, TlStackId stack) {
  const TlFrame *frame = tl_run_user_frame(run, stack);
  if (type == TL_AS_LINE)
    return tl_value_nonzero(frame->line);
  if (type == TL_AS_MODULE)
    return tl_value_text(tl_run_module(run, frame->module)->path);
  return tl_value_text(type == TL_AS_FILE ? frame->file : frame->function);
}

TlValue tl_attribute_get(const TlAttribute *attribute, const TlRun *run, uint32_t id,
                         const void *row) {
  const void *member = (const char *)row + attribute->offset;
  switch (attribute->type) {
  case TL_AS_NUMBER:
  case TL_AS_TIME:
  case TL_AS_ID:
    return get_number(attribute, load(attribute, row));
  case TL_AS_FLAG:
    return tl_value_integer((load(attribute, row) & (attribute->bits ? attribute->bits : 1)) != 0);
  case TL_AS_KEYWORD:
    return tl_value_text(get_keyword(attribute, load(attribute, row)));
  case TL_AS_TEXT:
    return tl_value_text(*(const char *const *)member);
  case TL_AS_BYTES:
    return get_bytes(*(GBytes *const *)member);
  case TL_AS_DERIVED_NUMBER:
  case TL_AS_DERIVED_TEXT:
    return attribute->derive(run, id, row);
  default:
    return get_place(attribute->type, run, *(const TlStackId *)member);
  }
}

static bool fits(const TlAttribute *attribute, int64_t number) {
  if (attribute->type == TL_AS_FLAG)
    return number == 0 || number == 1;
  if (attribute->size == 8)
    return attribute->type != TL_AS_TIME || (number >= 0 && number <= TL_TIME_MAX);
  return number >= 0 &&
         number <= (attribute->unknown == TL_UNKNOWN_IS_MINUS_ONE ? INT32_MAX : UINT32_MAX);
}

static bool set_number(const TlAttribute *attribute, void *row, const TlValue *value) {
  if (value->type == TL_VALUE_NULL) {
    store(attribute, row, attribute->unknown == TL_UNKNOWN_IS_MINUS_ONE ? -1 : 0);
    return attribute->unknown != TL_ALWAYS_KNOWN;
  }
  if (value->type != TL_VALUE_INTEGER || !fits(attribute, value->integer))
    return false;
  store(attribute, row, value->integer);
  return true;
}

static bool parse_keyword(const TlAttribute *attribute, const char *keyword, unsigned *number) {
  if (!attribute->keywords)
    return tl_term_parse(attribute->terms, keyword, number);
  for (*number = 0; attribute->keywords[*number]; ++*number)
    if (g_str_equal(attribute->keywords[*number], keyword))
      return true;
  return false;
}

bool tl_attribute_set(const TlAttribute *attribute, TlRun *run, void *row, const TlValue *value) {
  void *member = (char *)row + attribute->offset;
  unsigned number;
  switch (attribute->type) {
  case TL_AS_KEYWORD:
    if (value->type == TL_VALUE_NULL)
      return set_number(attribute, row, value);
    if (value->type != TL_VALUE_TEXT || !parse_keyword(attribute, value->text, &number))
      return false;
    store(attribute, row, number);
    return true;
  case TL_AS_TEXT:
    if (value->type == TL_VALUE_TEXT)
      *(const char **)member = tl_run_intern(run, value->text);
    return value->type == TL_VALUE_TEXT || value->type == TL_VALUE_NULL;
  case TL_AS_BYTES:
    if (value->type == TL_VALUE_BYTES)
      *(GBytes **)member = g_bytes_new(value->text, value->size);
    return value->type == TL_VALUE_BYTES || value->type == TL_VALUE_NULL;
  default:
    return set_number(attribute, row, value);
  }
}

bool tl_attribute_refers_within(const TlAttribute *attribute, const TlRun *run, const void *row) {
  return load(attribute, row) < G_STRUCT_MEMBER(GArray *, run, attribute->rows)->len;
}
