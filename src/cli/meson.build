tautline = executable(
  'tautline',
  files(
    'check.c',
    'command.c',
    'main.c',
    'modules.c',
    'query.c',
    'record.c',
    'recover.c',
    'resolve.c',
    'view.c',
    'report.c',
  ),
  dependencies: core,
  install: true,
)
