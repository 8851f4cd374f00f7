/* Activities as files, as command lines and in the list, and the modules that they choose. */
#include "core/record/activity-file.h"
#include "core/record/activity-list.h"
#include "core/record/activity-options.h"
#include "core/record/module-choice.h"
#include "core/record/shell-words.h"
#include "core/record/wrapper-script.h"

static TlActivity *parse(const char *text) {
  g_autoptr(GError) error = NULL;
  TlActivity *activity = tl_activity_file_parse(text, strlen(text), "/work/project", &error);
  g_assert_no_error(error);
  return activity;
}

static void assert_same(const TlActivity *one, const TlActivity *other) {
  g_autofree char *first = tl_activity_file_print(one, "/");
  g_autofree char *second = tl_activity_file_print(other, "/");
  g_assert_cmpstr(first, ==, second);
}

static void test_hand_edited_files(void) {
  g_autoptr(TlActivity) clean = parse("[Activity]\nprogram=./bin/my server\narguments=-e '\\d+' é\n"
                                      "env=A=1 B=2\nstdin=../in\nstart-paused=true\nduration=90\n");
  g_assert_cmpstr(clean->program, ==, "/work/project/bin/my server");
  g_assert_cmpstrv(clean->arguments, ((const char *[]){"-e", "\\d+", "é", NULL}));
  g_assert_cmpstr(clean->input, ==, "/work/in");
  g_assert_cmpint(clean->duration, ==, 90 * TL_SECOND);
  g_autoptr(TlActivity) edited =
      parse("\xEF\xBB\xBF# mine\r\n[activity]\r\n\r\n  Program = \"./bin/my server\" \r\n"
            "ARGUMENTS=-e \"\\d+\" é # why\r\nenv=A=1\r\nenv=B=2\r\nstdout=\r\nStdin=\t../in\r\n"
            "Start_Paused = Yes\r\nduration = 1.5 min");
  assert_same(clean, edited);
}

static void test_mistakes_name_their_line(void) {
  static const char *const cases[][2] = {
      {"program=a\n\nstdinn=b\n", "line 3: “stdinn” is no key*"},
      {"program=a\r\nProgram=b\r\n", "line 2: “program” is given twice*"},
      {"program=a\nduration=1,5\n", "line 2: “1,5” is not understood*"},
      {"program=a\narguments=x < in\n", "line 2: Only a shell acts on “<”*"},
      {"program=a\narguments=it's\n", "line 2: A quote is not closed*"},
      {"[Other]\n", "line 1: “[Other]” is not*"},
      {"name=a\n", "*names no program*"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(GError) error = NULL;
    g_assert_null(tl_activity_file_parse(cases[i][0], strlen(cases[i][0]), "/", &error));
    g_assert_true(g_pattern_match_simple(cases[i][1], error->message));
  }
}

static char *random_text(GRand *random, const char *start) {
  static const char *const pieces[] = {"a",  " ",    "'", "\"", "\\",       "\n",
                                       "\r", "\t",   "#", "=",  "$",        "é",
                                       "~",  "\xff", "<", "-",  "escaped:", "\\\\n"};
  GString *text = g_string_new(start);
  for (int n = g_rand_int_range(random, 1, 6); n > 0; n--)
    g_string_append(text, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
  return g_string_free(text, false);
}

static TlActivity *random_activity(GRand *random) {
  TlActivity *activity = tl_activity_new();
  activity->folder = random_text(random, "/work/");
  activity->program = random_text(random, "/work/project/");
  activity->output = random_text(random, "/elsewhere/");
  activity->arguments = g_renew(char *, activity->arguments, 3);
  activity->arguments[0] = random_text(random, "");
  activity->arguments[1] = g_strdup("");
  activity->arguments[2] = NULL;
  g_autofree char *text = random_text(random, "");
  activity->environment = g_environ_setenv(activity->environment, "NAME", text, true);
  TlModuleChoice *choice = tl_activity_choice(activity, text);
  choice->interest = g_rand_boolean(random) ? TL_INTEREST_ADDED : TL_INTEREST_REMOVED;
  choice->level = g_rand_int_range(random, -1, TL_N_LEVELS);
  activity->level = g_rand_int_range(random, -1, TL_N_LEVELS);
  activity->analysis = (TlAnalysisKind)g_rand_int_range(random, 0, TL_N_ANALYSES);
  activity->append_output = g_rand_boolean(random);
  activity->duration = g_rand_int(random);
  activity->size_limit = (uint64_t)g_rand_int_range(random, 0, 5000) << 10;
  return activity;
}

static TlActivity *from_command_line(const char *line) {
  g_auto(GStrv) words = tl_shell_words_split(line + strlen("tautline "), NULL);
  g_autoptr(TlActivityOptions) options = tl_activity_options_new((GOptionEntry[]){{NULL}});
  g_autoptr(GOptionContext) context = g_option_context_new(NULL);
  g_option_context_add_main_entries(context, tl_activity_options_entries(options), NULL);
  g_assert_true(g_option_context_parse_strv(context, &words, NULL));
  TlActivity *activity = tl_activity_new();
  g_assert_true(tl_activity_options_apply(options, activity, NULL));
  char **operands = words + 1 + g_str_equal(words[1], "--");
  activity->program = g_strdup(operands[0]);
  g_strfreev(activity->arguments);
  activity->arguments = g_strdupv(operands + 1);
  return activity;
}

static void test_round_trips(void) {
  g_autoptr(GRand) random = g_rand_new_with_seed(3);
  for (int i = 0; i < 500; i++) {
    g_autoptr(TlActivity) activity = random_activity(random);
    g_autofree char *line = tl_activity_options_command_line(activity);
    g_autoptr(TlActivity) typed = from_command_line(line);
    assert_same(activity, typed);

    activity->name = random_text(random, "");
    g_autofree char *text = tl_activity_file_print(activity, "/work/project");
    g_assert_true(g_utf8_validate(text, -1, NULL));
    g_autoptr(TlActivity) loaded = parse(text);
    assert_same(activity, loaded);
    g_assert_cmpstr(loaded->name, ==, activity->name);
    g_assert_cmpstr(loaded->program, ==, activity->program);
    g_assert_cmpstrv(loaded->arguments, activity->arguments);
    g_assert_cmpint(loaded->duration, ==, activity->duration);
    g_assert_cmpuint(loaded->size_limit, ==, activity->size_limit);
  }
}

static void test_typed_arguments_become_a_script(void) {
  g_autoptr(TlActivity) activity = parse("program=echo");
  g_autofree char *script = tl_wrapper_script_for_typed(activity, "abc | tr a x; echo more");
  g_autofree char *path = g_build_filename(g_get_user_cache_dir(), "wrapper", NULL);
  g_mkdir_with_parents(g_get_user_cache_dir(), 0700);
  g_assert_true(tl_wrapper_script_save(script, path, NULL));
  g_autofree char *output = NULL;
  g_assert_true(
      g_spawn_sync(NULL, (char *[]){path, NULL}, NULL, 0, NULL, NULL, &output, NULL, NULL, NULL));
  g_assert_cmpstr(output, ==, "xbc\nmore\n");
}

static void test_default_modules(void) {
  static const struct {
    const char *path;
    bool alone, with_launcher;
  } cases[] = {
      {"/usr/lib/postgresql/bin/postgres", true, true},
      {"/opt/plugins/libfast.so", true, true},
      {"/usr/lib/python3/dist-packages/fast.cpython-311-x86_64-linux-gnu.so", true, true},
      {"/usr/bin/sort", true, false},
      {"/usr/lib/x86_64-linux-gnu/libz.so.1", false, false},
      {"/opt/lib/tautline/libtautline-collector.so", false, false},
      {"linux-vdso.so.1", false, false},
  };
  g_autoptr(TlSettings) settings = tl_settings_load();
  for (int launched = 0; launched < 2; launched++) {
    g_autoptr(TlActivity) activity = parse("program=/usr/lib/postgresql/bin/postgres");
    tl_activity_set_text(&activity->launcher, launched ? "env" : NULL);
    g_autoptr(TlModuleChooser) chooser = tl_module_chooser_new(activity, settings);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
      TlModule module = {.path = cases[i].path};
      tl_module_chooser_choose(chooser, &module, activity->program);
      g_assert_cmpint(module.of_interest, ==, launched ? cases[i].with_launcher : cases[i].alone);
      g_assert_cmpint(module.level, ==, TL_LEVEL_API);
    }
  }
  g_assert_true(tl_module_choice_matches("libz", "/lib/libz.so.1.2"));
  g_assert_false(tl_module_choice_matches("libz", "/lib/libzstd.so.1"));
  g_assert_false(tl_module_choice_matches("libz.so.1", "/lib/libz.so.12"));
}

static void test_settings_keep_other_groups(void) {
  g_autoptr(TlSettings) settings = tl_settings_load();
  settings->system_level = TL_LEVEL_MODULES;
  g_key_file_set_string(settings->keys, "Window", "editor", "vi");
  g_assert_true(tl_settings_save(settings, NULL));
  g_autoptr(TlSettings) again = tl_settings_load();
  g_assert_cmpint(again->user_level, ==, TL_LEVEL_API);
  g_assert_cmpint(again->system_level, ==, TL_LEVEL_MODULES);
  g_assert_true(g_key_file_has_key(again->keys, "Window", "editor", NULL));
}

static bool is_trusted(const char *path) {
  g_autoptr(TlActivity) activity = tl_activity_file_load(path, NULL);
  return tl_activity_list_is_trusted(path, activity);
}

static void test_list(void) {
  g_autoptr(TlActivity) activity = parse("program=./server\nmodule=a\nexclude-module=b");
  g_autofree char *path = tl_activity_list_save(activity, NULL, NULL);
  for (int i = 0; i < 2; i++) {
    g_autofree char *result = tl_activity_list_new_result(path, NULL);
    g_assert_true(g_file_set_contents(result, "", 0, NULL));
  }
  g_autofree char *copy = tl_activity_list_duplicate(path, NULL);
  g_assert_true(tl_activity_list_rename(path, "under load", NULL));
  g_assert_true(is_trusted(path) && is_trusted(copy));

  g_autoptr(GPtrArray) list = tl_activity_list_read();
  g_assert_cmpuint(list->len, ==, 2);
  const TlListedActivity *first = list->pdata[0];
  const TlListedActivity *second = list->pdata[1];
  g_assert_cmpstr(first->title, ==, "server (copy)");
  g_assert_null(first->results[0]);
  g_assert_cmpstr(second->title, ==, "under load");
  g_assert_cmpuint(g_strv_length(second->results), ==, 2);

  activity->environment = g_environ_setenv(activity->environment, "LD_PRELOAD", "x.so", true);
  g_assert_true(tl_activity_file_save(activity, path, NULL));
  g_autofree char *foreign_copy = tl_activity_list_duplicate(path, NULL);
  g_assert_false(is_trusted(path) || is_trusted(foreign_copy));

  g_mkdir_with_parents(g_get_home_dir(), 0700);
  g_assert_true(tl_activity_list_trash(path, NULL));
  g_autoptr(GPtrArray) shorter = tl_activity_list_read();
  g_assert_cmpuint(shorter->len, ==, 2);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func("/activity/hand-edited-files", test_hand_edited_files);
  g_test_add_func("/activity/mistakes-name-their-line", test_mistakes_name_their_line);
  g_test_add_func("/activity/round-trips", test_round_trips);
  g_test_add_func("/activity/typed-arguments", test_typed_arguments_become_a_script);
  g_test_add_func("/activity/default-modules", test_default_modules);
  g_test_add_func("/activity/settings", test_settings_keep_other_groups);
  g_test_add_func("/activity/list", test_list);
  return g_test_run();
}
