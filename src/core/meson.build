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

# Chunks are packed a column at a time, in loops that -O2 alone leaves scalar. Elsewhere vectors do
# harm: a wide load of fields that were just stored one by one waits for them to reach the cache.
tuning = cc.get_supported_arguments('-ftree-vectorize', '-fno-tree-slp-vectorize', '-mprfchw')

core = declare_dependency(
  link_with: static_library(
    'tautline-core',
    core_sources,
    c_args: [glib_versions, tuning],
    dependencies: core_libraries,
    include_directories: includes,
  ),
  compile_args: glib_versions,
  dependencies: core_libraries,
  include_directories: includes,
)
