core_sources += files(
  'format.c',
  'table.c',
)
