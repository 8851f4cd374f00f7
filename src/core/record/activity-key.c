/* An activity's settings as named text, the same in options and in files. */
#include "config.h"

#include "core/record/activity-key.h"

#include "core/record/shell-words.h"

#include <glib/gi18n.h>
#include <math.h>

#define AT(field) offsetof(TlActivity, field)

const TlActivityKey tl_activity_keys[] = {
    {"name", TL_KEY_TEXT, AT(name), N_("TEXT"), N_("What to call a saved activity")},
    {"program", TL_KEY_PROGRAM, AT(program)},
    {"arguments", TL_KEY_ARGUMENTS, AT(arguments)},
    {"cwd", TL_KEY_PATH, AT(folder), N_("DIR"), N_("Run in this folder")},
    {"env", TL_KEY_ENVIRONMENT, AT(environment), N_("NAME=VALUE"), N_("Set a variable")},
    {"analysis", TL_KEY_ANALYSIS, AT(analysis), N_("KIND"), N_("auto, threads, openmp or both")},
    {"launcher", TL_KEY_PROGRAM, AT(launcher), N_("SCRIPT"),
     N_("Start this instead of the program, with the arguments")},
    {"launcher-of-interest", TL_KEY_FLAG, AT(launcher_of_interest), NULL,
     N_("Add the launcher to the modules of interest")},
    {"stdin", TL_KEY_PATH, AT(input), N_("FILE"), N_("Read standard input from a file")},
    {"stdout", TL_KEY_PATH, AT(output), N_("FILE"), N_("Write standard output to a file")},
    {"stderr", TL_KEY_PATH, AT(errors), N_("FILE"), N_("Write standard error to a file")},
    {"append-stdout", TL_KEY_FLAG, AT(append_output), NULL, N_("Append to the --stdout file")},
    {"append-stderr", TL_KEY_FLAG, AT(append_errors), NULL, N_("Append to the --stderr file")},
    {"stderr-to-stdout", TL_KEY_FLAG, AT(errors_to_output), NULL,
     N_("Send standard error where standard output goes")},
    {"module", TL_KEY_ADDED, AT(modules), N_("MODULE"),
     N_("Add a module of interest, by path or name")},
    {"exclude-module", TL_KEY_REMOVED, AT(modules), N_("MODULE"),
     N_("Remove a module of interest")},
    {"level", TL_KEY_LEVELS, AT(level), N_("[MODULE=]LEVEL"),
     N_("How much to record: modules, api or all")},
    {"start-paused", TL_KEY_FLAG, AT(start_paused), NULL,
     N_("Record nothing until SIGUSR2; SIGUSR1 pauses again")},
    {"delay", TL_KEY_TIME, AT(delay), N_("SECONDS"), N_("Begin to record after this time")},
    {"duration", TL_KEY_TIME, AT(duration), N_("SECONDS"), N_("End the target after this time")},
    {"size-limit", TL_KEY_SIZE, AT(size_limit), N_("SIZE"),
     N_("Stop recording at this much raw data, such as 500M")},
    {"keep-last", TL_KEY_TIME, AT(keep_last), N_("SECONDS"),
     N_("Keep only this much of the run’s end")},
    {"keep-size", TL_KEY_SIZE, AT(keep_size), N_("SIZE"),
     N_("Keep only this much of the latest raw data")},
    {"snapshot-over", TL_KEY_TIME, AT(snapshot_over), N_("SECONDS"),
     N_("Save what is kept whenever a span takes longer than this")},
    {"embed-sources", TL_KEY_FLAG, AT(embed_sources), NULL,
     N_("Keep the source files in the result")},
    {"sample-period", TL_KEY_TIME, AT(sample_period), N_("SECONDS"),
     N_("Sample running threads this often, instead of every 5ms")},
    {"no-samples", TL_KEY_FLAG, AT(no_samples), NULL, N_("Do not sample running threads")},
    {"sweep", TL_KEY_TEXT, AT(sweep), N_("N,N..."),
     N_("Run once for each of these OMP_NUM_THREADS")},
    {NULL},
};

static const char *const analyses[TL_N_ANALYSES + 1] = {"auto", "threads", "openmp", "both"};
/* A no and then a yes, in each spelling. */
static const char *const truths[] = {"false", "true", "no", "yes", "off", "on", "0", "1", NULL};

typedef struct {
  const char *suffix;
  double factor;
} Unit;

static const Unit time_units[] = {{"", 1e9},     {"s", 1e9},    {"ms", 1e6}, {"m", 60e9},
                                  {"min", 60e9}, {"h", 3600e9}, {NULL}};
static const Unit size_units[] = {{"", 1},        {"K", 0x1p10},   {"KB", 0x1p10},  {"KiB", 0x1p10},
                                  {"M", 0x1p20},  {"MB", 0x1p20},  {"MiB", 0x1p20}, {"G", 0x1p30},
                                  {"GB", 0x1p30}, {"GiB", 0x1p30}, {NULL}};

const TlActivityKey *tl_activity_key_find(const char *name) {
  for (const TlActivityKey *key = tl_activity_keys; key->name; key++) {
    const char *ours = key->name;
    const char *theirs = name;
    for (;; ours++, theirs++) {
      ours += strspn(ours, "-");
      theirs += strspn(theirs, "-_ ");
      if (!*ours || *ours != g_ascii_tolower(*theirs))
        break;
    }
    if (!*ours && !*theirs)
      return key;
  }
  return NULL;
}

static bool refuse(const char *value, const char *advice, GError **error) {
  g_autofree char *shown = tl_shell_words_show(value);
  /* Translators: the second part is a whole sentence that says what to give instead. */
  g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, _("“%s” is not understood. %s"),
              shown, advice);
  return false;
}

static int find_word(const char *const *words, const char *word) {
  for (int i = 0; words[i]; i++)
    if (g_ascii_strcasecmp(words[i], word) == 0)
      return i;
  return -1;
}

static bool parse_amount(const char *value, const Unit *units, int64_t *amount) {
  char *end = NULL;
  double number = g_ascii_strtod(value, &end);
  for (const Unit *unit = units; end != value && unit->suffix; unit++) {
    double scaled = number * unit->factor;
    if (g_ascii_strcasecmp(end + strspn(end, " "), unit->suffix) == 0 && scaled >= 0 &&
        scaled < (double)TL_TIME_MAX) {
      *amount = llround(scaled);
      return true;
    }
  }
  return false;
}

static bool parse_level(TlActivity *activity, const char *value, GError **error) {
  const char *equals = strrchr(value, '=');
  unsigned level = 0;
  if (equals == value || !tl_term_parse(TL_TERMS_LEVEL, equals ? equals + 1 : value, &level))
    return refuse(value, _("The levels are modules, api and all."), error);
  g_autofree char *module = equals ? g_strndup(value, (size_t)(equals - value)) : NULL;
  *(module ? &tl_activity_choice(activity, module)->level : &activity->level) = (int)level;
  return true;
}

static void append(char ***list, const char *value) {
  size_t length = g_strv_length(*list);
  *list = g_renew(char *, *list, length + 2);
  (*list)[length] = g_strdup(value);
  (*list)[length + 1] = NULL;
}

bool tl_activity_key_parse(const TlActivityKey *key, TlActivity *activity, const char *value,
                           GError **error) {
  void *field = G_STRUCT_MEMBER_P(activity, key->offset);
  int found = 0;
  switch (key->kind) {
  case TL_KEY_TEXT:
  case TL_KEY_PATH:
  case TL_KEY_PROGRAM:
    tl_activity_set_text(field, value);
    break;
  case TL_KEY_FLAG:
    found = find_word(truths, value);
    if (found < 0)
      return refuse(value, _("Give true or false."), error);
    *(bool *)field = found % 2;
    break;
  case TL_KEY_TIME:
    return parse_amount(value, time_units, field) ||
           refuse(value, _("Give seconds, such as 2.5, or a time such as 300ms or 10min."), error);
  case TL_KEY_SIZE:
    return parse_amount(value, size_units, field) ||
           refuse(value, _("Give bytes, or a size such as 500M or 2G."), error);
  case TL_KEY_ANALYSIS:
    found = find_word(analyses, value);
    if (found < 0)
      return refuse(value, _("The analyses are auto, threads, openmp and both."), error);
    activity->analysis = (TlAnalysisKind)found;
    break;
  case TL_KEY_ARGUMENTS:
  case TL_KEY_ENVIRONMENT:
    append(field, value);
    break;
  case TL_KEY_ADDED:
  case TL_KEY_REMOVED:
    if (!*value)
      return refuse(value, _("Give a module’s path or name."), error);
    tl_activity_choice(activity, value)->interest =
        key->kind == TL_KEY_ADDED ? TL_INTEREST_ADDED : TL_INTEREST_REMOVED;
    break;
  case TL_KEY_LEVELS:
    return parse_level(activity, value, error);
  }
  return true;
}

static char *print_time(TlTime time) {
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  return g_strdup(g_ascii_formatd(text, sizeof text, "%.15g", (double)time / 1e9));
}

static char *print_size(uint64_t size) {
  const Unit *best = size_units;
  for (const Unit *unit = size_units; unit->suffix; unit++)
    if (unit->factor > best->factor && size % (uint64_t)unit->factor == 0)
      best = unit;
  return g_strdup_printf("%" G_GUINT64_FORMAT "%s", size / (uint64_t)best->factor, best->suffix);
}

static void print_choices(const TlActivity *activity, TlKeyKind kind, GPtrArray *values) {
  if (kind == TL_KEY_LEVELS && activity->level != TL_LEVEL_DEFAULT)
    g_ptr_array_add(values, g_strdup(tl_term_keyword(TL_TERMS_LEVEL, (unsigned)activity->level)));
  for (unsigned i = 0; i < activity->modules->len; i++) {
    const TlModuleChoice *choice = &g_array_index(activity->modules, TlModuleChoice, i);
    if (kind == TL_KEY_LEVELS && choice->level != TL_LEVEL_DEFAULT)
      g_ptr_array_add(values,
                      g_strconcat(choice->module, "=",
                                  tl_term_keyword(TL_TERMS_LEVEL, (unsigned)choice->level), NULL));
    if ((kind == TL_KEY_ADDED && choice->interest == TL_INTEREST_ADDED) ||
        (kind == TL_KEY_REMOVED && choice->interest == TL_INTEREST_REMOVED))
      g_ptr_array_add(values, g_strdup(choice->module));
  }
}

static char *print_single(TlKeyKind kind, const void *field) {
  switch (kind) {
  case TL_KEY_FLAG:
    return *(const bool *)field ? g_strdup("true") : NULL;
  case TL_KEY_TIME:
    return *(const TlTime *)field > 0 ? print_time(*(const TlTime *)field) : NULL;
  case TL_KEY_SIZE:
    return *(const uint64_t *)field > 0 ? print_size(*(const uint64_t *)field) : NULL;
  case TL_KEY_ANALYSIS: {
    TlAnalysisKind analysis = *(const TlAnalysisKind *)field;
    return analysis == TL_ANALYSIS_AUTO ? NULL : g_strdup(analyses[analysis]);
  }
  default:
    return g_strdup(*(char *const *)field);
  }
}

char **tl_activity_key_print(const TlActivityKey *key, const TlActivity *activity) {
  const void *field = G_STRUCT_MEMBER_P(activity, key->offset);
  if (key->kind == TL_KEY_ARGUMENTS || key->kind == TL_KEY_ENVIRONMENT)
    return g_strdupv(*(char **const *)field);
  GPtrArray *values = g_ptr_array_new();
  if (tl_activity_key_is_list(key))
    print_choices(activity, key->kind, values);
  else
    g_ptr_array_add(values, print_single(key->kind, field));
  g_ptr_array_add(values, NULL);
  return (char **)g_ptr_array_free(values, false);
}
