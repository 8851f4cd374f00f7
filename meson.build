project(
  'tautline',
  'c',
  version: '0.1.0',
  meson_version: '>= 1.0.0',
  default_options: ['c_std=c11', 'buildtype=debugoptimized', 'warning_level=2'],
)

app_id = 'org.tautline.Tautline'
cc = meson.get_compiler('c')
i18n = import('i18n')

add_project_arguments(
  '-D_GNU_SOURCE',
  cc.get_supported_arguments(
    '-Wconversion',
    '-Wformat=2',
    '-Wmissing-prototypes',
    '-Wpointer-arith',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wundef',
    '-Wvla',
    '-Wwrite-strings',
    '-Wno-unused-parameter',
    '-Wno-missing-field-initializers',
  ),
  language: 'c',
)

# The build folder mirrors the installed layout closely enough that programs find their parts
# relative to themselves in both: see src/core/record/installation.h.
private_libdir = get_option('libdir') / 'tautline'
prefix = get_option('prefix')
config = configuration_data()
config.set_quoted('TL_APP_ID', app_id)
config.set_quoted('TL_VERSION', meson.project_version())
config.set_quoted('GETTEXT_PACKAGE', meson.project_name())
config.set_quoted('TL_BINDIR', prefix / get_option('bindir'))
config.set_quoted('TL_PRIVATE_LIBDIR', prefix / private_libdir)
config.set_quoted('TL_DATADIR', prefix / get_option('datadir'))
config.set_quoted('TL_LOCALEDIR', prefix / get_option('localedir'))
configure_file(output: 'config.h', configuration: config)
includes = include_directories('.', 'src')

subdir('src/collector')
if get_option('only_collector')
  subdir_done()
endif
subdir('src/core')
subdir('src/cli')
product = [collector, tautline]
subdir('data/shell')
subdir('examples')
if get_option('gui')
  subdir('data')
  subdir('docs')
  subdir('src/gui')
endif
subdir('po')
alias_target('product', product)
if get_option('tests')
  subdir('tests')
  subdir('benchmarks')
endif
