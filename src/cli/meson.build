tautline = executable(
  'tautline',
  files(
    'command.c',
    'main.c',
    'query.c',
  ),
  dependencies: core,
  install: true,
)
