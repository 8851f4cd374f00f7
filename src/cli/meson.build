tautline = executable(
  'tautline',
  files(
    'check.c',
    'command.c',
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
  ),
  dependencies: core,
  install: true,
)
