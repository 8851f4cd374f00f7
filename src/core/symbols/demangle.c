/* libiberty demangles; this file shortens its output to what fits a table's column. */
#include "core/symbols/demangle.h"

#include <libiberty/demangle.h>
#include <stdbool.h>

#define ANONYMOUS "(anonymous namespace)::"
#define OPERATOR "operator"
#define FORTRAN_MODULE "_MOD_"

/* The end of the bracketed group that opens at text. */
static const char *skip_group(const char *text) {
  unsigned angles = 0;
  unsigned others = 0;
  do {
    /* Within parentheses, < and > may be comparisons; the arrow is Rust's return type. */
    if (strchr("([{", *text))
      others++;
    else if (strchr(")]}", *text) && others)
      others--;
    else if (*text == '<' && !others)
      angles++;
    else if (*text == '>' && !others && angles && text[-1] != '-')
      angles--;
    text++;
  } while (*text && (angles || others));
  return text;
}

/* The length of the operator's name that text starts with, if that looks like a bracket; else 0. */
static size_t operator_length(const char *text) {
  static const char *const signs[] = {"()", "<=>", "<<", "<"};
  if (!g_str_has_prefix(text, OPERATOR))
    return 0;
  for (size_t i = 0; i < G_N_ELEMENTS(signs); i++)
    if (g_str_has_prefix(text + strlen(OPERATOR), signs[i]))
      return strlen(OPERATOR) + strlen(signs[i]);
  return 0;
}

static void remove_suffix(GString *text, const char *suffix) {
  if (g_str_has_suffix(text->str, suffix))
    g_string_truncate(text, text->len - strlen(suffix));
}

/* Rust writes a method's type as <Type> or <Type as Trait>. */
static const char *append_rust_type(GString *shortened, const char *name) {
  const char *end = skip_group(name);
  g_autofree char *inside = g_strndup(name + 1, (size_t)MAX(end - name - 2, 0));
  g_autofree char *type = tl_demangle_shorten(inside + strspn(inside, "<"));
  const char *trait = strstr(type, " as ");
  g_string_append_len(shortened, type, trait ? trait - type : -1);
  return end;
}

char *tl_demangle_shorten(const char *name) {
  GString *shortened = g_string_new(NULL);
  const char *next = *name == '<' ? append_rust_type(shortened, name) : name;
  while (*next) {
    size_t length = operator_length(next);
    if (length) {
      g_string_append_len(shortened, next, (gssize)length);
      next += length;
    } else if (g_str_has_prefix(next, ANONYMOUS)) {
      next += strlen(ANONYMOUS);
    } else if (g_str_has_prefix(next, "$_") && g_ascii_isdigit(next[2])) {
      /* Clang's name for a lambda that is local to its file. */
      length = strspn(next + 2, "0123456789");
      g_string_append_printf(shortened, "{lambda#%.*s}", (int)length, next + 2);
      next += 2 + length;
    } else if (*next == '<' || *next == '(' || g_str_has_prefix(next, "[abi:")) {
      remove_suffix(shortened, "::");
      remove_suffix(shortened, " ");
      next = skip_group(next);
      if (g_str_has_prefix(next, " const"))
        next += strlen(" const");
    } else {
      g_string_append_c(shortened, *next++);
    }
  }
  if (g_str_has_suffix(shortened->str, "}::operator()"))
    remove_suffix(shortened, "::operator()");
  return g_string_free(shortened, FALSE);
}

/* NULL unless the symbol is mangled. */
static char *demangle(const char *symbol, int options) {
  g_autofree char *unversioned = g_strndup(symbol, strcspn(symbol, "@"));
  return cplus_demangle(unversioned, DMGL_AUTO | DMGL_ANSI | options);
}

char *tl_demangle_name(const char *symbol) {
  g_autofree char *demangled = demangle(symbol, 0);
  if (demangled)
    return tl_demangle_shorten(demangled);
  /* After a dot come .cold, .isra.0, ._omp_fn.1 and the like. */
  size_t length = strcspn(symbol, ".@");
  GString *name = g_string_new_len(symbol, length ? (gssize)length : -1);
  if (g_str_has_prefix(name->str, "__") && g_string_replace(name, FORTRAN_MODULE, "::", 1))
    g_string_erase(name, 0, (gssize)strspn(name->str, "_"));
  return g_string_free(name, FALSE);
}

char *tl_demangle_full_name(const char *symbol) {
  char *demangled = demangle(symbol, DMGL_PARAMS);
  return demangled ? demangled : tl_demangle_name(symbol);
}
