tautline = executable(
  'tautline',
  files(
    'command.c',
    'main.c',
    'query.c',
    'view.c',
  ),
  dependencies: core,
  install: true,
)
