/* Keeps the collector in the environment of each program that the target starts. */
#pragma once

#include <stddef.h>

#pragma GCC visibility push(hidden)
/* The bytes that tl_environment_complete() needs, or 0 if the environment is right as it is. */
size_t tl_environment_room(char *const *environment);
char *const *tl_environment_complete(char *const *environment, void *room);

/* In a program that has just started: takes out again what that put into a cleared environment. */
void tl_environment_hide(void);

/* The same for a command that libc hands to a shell, along with the process's own environment. */
size_t tl_environment_command_room(const char *command);
const char *tl_environment_complete_command(const char *command, char *room);
#pragma GCC visibility pop

/* Declares name as the environment to pass on. It is on the stack: this may be a vfork's child. */
#define TL_ENVIRONMENT(name, given)                                                                \
  size_t name##_room = tl_environment_room(given);                                                 \
  char *const *(name) =                                                                            \
      name##_room ? tl_environment_complete(given, __builtin_alloca(name##_room)) : (given)

#define TL_COMMAND(name, given)                                                                    \
  size_t name##_room = tl_environment_command_room(given);                                         \
  const char *(name) = name##_room                                                                 \
                           ? tl_environment_complete_command(given, __builtin_alloca(name##_room)) \
                           : (given)
