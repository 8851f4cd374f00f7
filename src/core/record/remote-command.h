/* docker, podman and ssh only ask for a program to be started somewhere that we cannot see. */
#pragma once

#include <stdbool.h>

/* Whether a program's name, without folders, is one of those. */
bool tl_remote_command_is_client(const char *name);
/* The "tautline record" command to run on the other side, from the client's arguments. */
char *tl_remote_command_to_record(const char *name, const char *const *arguments);
