tautline = executable(
  'tautline',
  files(
    'command.c',
    'main.c',
    'query.c',
    'view.c',
    'report.c',
  ),
  dependencies: core,
  install: true,
)
