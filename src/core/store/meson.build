core_libraries += dependency('sqlite3', version: '>= 3.40', include_type: 'system')
core_sources += files(
  'attribute.c',
  'database.c',
  'draft.c',
  'integrity.c',
  'interest.c',
  'reader.c',
  'result-file.c',
  'schema.c',
  'writer.c',
)
