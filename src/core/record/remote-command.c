/* Finds the inner command by skipping the client's options and the image or host. */
#include "core/record/remote-command.h"

#include "core/record/shell-words.h"

static const char *const container_verbs[] = {"run", "exec", "container", "compose", NULL};
static const char *const long_switches[] = {
    "--rm",        "--interactive", "--tty",   "--detach",  "--privileged", "--init",
    "--read-only", "--publish-all", "--quiet", "--no-deps", "--",           NULL,
};

bool tl_remote_command_is_client(const char *name) {
  return g_strv_contains((const char *const[]){"docker", "podman", "ssh", NULL}, name);
}

static bool takes_next_word(const char *option, bool ssh) {
  if (g_str_has_prefix(option, "--"))
    return !strchr(option, '=') && !g_strv_contains(long_switches, option);
  /* In a cluster of letters, the first that takes a value takes the rest of the word. */
  const char *letter = strpbrk(option, ssh ? "BbcDEeFIiJLlmOoPpQRSWw" : "acefHhlmpuvw");
  return letter && !letter[1];
}

char *tl_remote_command_to_record(const char *name, const char *const *arguments) {
  bool ssh = g_str_equal(name, "ssh");
  const char *const *word = arguments;
  for (bool place_seen = false; word && *word && !place_seen; word++) {
    if (**word == '-')
      word += takes_next_word(*word, ssh) && word[1];
    else
      place_seen = ssh || !g_strv_contains(container_verbs, *word);
  }
  g_autofree char *command = NULL;
  if (word && *word) /* ssh joins its words and leaves them to a shell */
    command = ssh ? g_strjoinv(" ", (char **)word) : tl_shell_words_join(word);
  return g_strconcat("tautline record -- ", command ? command : "PROGRAM", NULL);
}
