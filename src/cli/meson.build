tautline = executable(
  'tautline',
  files(
    'check.c',
    'command.c',
    'main.c',
    'query.c',
    'resolve.c',
    'view.c',
    'report.c',
  ),
  dependencies: core,
  install: true,
)
