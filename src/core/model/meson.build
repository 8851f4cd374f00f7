core_libraries += dependency('libzstd', include_type: 'system')
core_sources += files(
  'chunk-codec.c',
  'column.c',
  'events.c',
  'names.c',
  'run.c',
  'shelf.c',
  'stream.c',
  'terms.c',
  'units.c',
)
