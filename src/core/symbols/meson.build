core_libraries += [
  dependency('libdw', include_type: 'system'),
  dependency('libelf', include_type: 'system'),
  dependency('liblzma', include_type: 'system'),
  dependency('zlib', include_type: 'system'),
  # Only its header: download.c loads the library.
  dependency('libdebuginfod', include_type: 'system').partial_dependency(compile_args: true),
  dependency('dl'),
  cc.find_library('iberty', has_headers: 'libiberty/demangle.h'),
]
core_sources += files(
  'debug-info.c',
  'demangle.c',
  'die-name.c',
  'download.c',
  'elf-file.c',
  'member-path.c',
  'missing-symbols.c',
  'module-files.c',
  'module-reader.c',
  'range-index.c',
  'regular-file.c',
  'runtime.c',
  'source-path.c',
  'symbol-table.c',
  'symbols.c',
)
