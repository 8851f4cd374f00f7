core_libraries += dependency('sqlite3', version: '>= 3.40', include_type: 'system')
core_sources += files(
  'attribute.c',
  'database.c',
  'draft.c',
  'event-scan.c',
  'event-schema.c',
  'integrity.c',
  'interest.c',
  'query.c',
  'reader.c',
  'result-file.c',
  'schema.c',
  'virtual-table.c',
  'writer.c',
)
