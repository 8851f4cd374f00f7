core_libraries += dependency('libzstd', include_type: 'system')
core_sources += files(
  'chunk-codec.c',
  'events.c',
  'names.c',
  'run.c',
  'shelf.c',
  'stream.c',
  'terms.c',
  'units.c',
)
