core_sources += files(
  'address-space.c',
  'holds.c',
  'import.c',
  'lane.c',
  'objects.c',
  'processes.c',
  'processors.c',
  'spool-reader.c',
  'threads.c',
  'waits.c',
)
