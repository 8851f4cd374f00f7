core_sources += files(
  'format.c',
  'overview.c',
  'profile-table.c',
  'query-text.c',
  'summary.c',
  'table.c',
)
