cli_sources = files(
  'check.c',
  'command.c',
  'compare.c',
  'control.c',
  'export.c',
  'main.c',
  'merge.c',
  'modules.c',
  'query.c',
  'record.c',
  'recover.c',
  'resolve.c',
  'report.c',
  'view.c',
  'whatif.c',
)
tautline = executable('tautline', cli_sources, dependencies: core, install: true)

executable(
  'portable',
  'portable.c',
  build_by_default: get_option('tests'),
  link_args: '-static',
  override_options: 'b_sanitize=none',
)
