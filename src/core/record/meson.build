core_sources += files('installation.c')

# Judging a program before its launch.
core_sources += files(
  'loader-cache.c',
  'needed-modules.c',
  'program-file.c',
  'readiness.c',
  'remote-command.c',
)
