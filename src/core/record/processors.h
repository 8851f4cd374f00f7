/* How many processors a program that this process starts may use. */
#pragma once

#include <stdint.h>

uint32_t tl_processors_in_affinity(void);
/* The lowest quota of this process's cgroup (version 1 or 2) and those above it, rounded up; 0 for
 * none. root is "/", or a tree that is laid out like it. */
uint32_t tl_processors_in_quota(const char *root);
