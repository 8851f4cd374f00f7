gio = dependency('gio-unix-2.0', version: '>= 2.74', include_type: 'system')
glib_versions = [
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
]

# Each folder adds its sources, and the libraries that only it may use.
core_sources = []
core_libraries = [gio, cc.find_library('m')]
subdir('model')
subdir('analysis')
subdir('symbols')
subdir('import')
subdir('store')
subdir('report')
subdir('record')
subdir('source')

core = declare_dependency(
  link_with: static_library(
    'tautline-core',
    core_sources,
    # Chunks are packed a column at a time, in loops that -O2 alone leaves scalar.
    c_args: [glib_versions, '-ftree-vectorize'],
    dependencies: core_libraries,
    include_directories: includes,
  ),
  compile_args: glib_versions,
  dependencies: core_libraries,
  include_directories: includes,
)
