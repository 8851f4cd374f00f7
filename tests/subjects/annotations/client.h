/* Stands in for ittnotify, which Debian does not package: finds each function as that does. */
#pragma once

#include <dlfcn.h>
#include <stdlib.h>

typedef struct Domain __itt_domain;
typedef struct Handle __itt_string_handle;
typedef int __itt_event;
typedef struct {
  unsigned long words[3];
} Id;
static const Id __itt_null;

#define FIND(name, Type, ...)                                                                      \
  ((Type(*)(__VA_ARGS__))dlsym(dlopen(getenv("INTEL_LIBITTNOTIFY64"), RTLD_LAZY), "__itt_" #name))
#define __itt_domain_create FIND(domain_create, __itt_domain *, const char *)
#define __itt_string_handle_create FIND(string_handle_create, __itt_string_handle *, const char *)
#define __itt_event_create FIND(event_create, int, const char *, int)
#define __itt_event_start FIND(event_start, int, int)
#define __itt_event_end FIND(event_end, int, int)
#define __itt_thread_set_name FIND(thread_set_name, void, const char *)
#define __itt_sync_create FIND(sync_create, void, void *, const char *, const char *, int)
#define __itt_sync_prepare FIND(sync_prepare, void, void *)
#define __itt_sync_cancel FIND(sync_cancel, void, void *)
#define __itt_sync_acquired FIND(sync_acquired, void, void *)
#define __itt_sync_releasing FIND(sync_releasing, void, void *)
#define __itt_frame_begin_v3 FIND(frame_begin_v3, void, __itt_domain *, Id *)
#define __itt_frame_end_v3 FIND(frame_end_v3, void, __itt_domain *, Id *)
#define __itt_task_begin FIND(task_begin, void, __itt_domain *, Id, Id, __itt_string_handle *)
#define __itt_task_end FIND(task_end, void, __itt_domain *)
#define __itt_pause FIND(pause, void, void)
#define __itt_resume FIND(resume, void, void)
