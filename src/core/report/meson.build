core_sources += files(
  'change-text.c',
  'format.c',
  'overview.c',
  'profile-table.c',
  'query-text.c',
  'summary.c',
  'table.c',
)
