core_sources += files(
  'filter.c',
  'group-name.c',
  'keys.c',
  'level.c',
  'profile.c',
  'query.c',
  'scan.c',
  'sieve.c',
  'sites.c',
  'tallies.c',
  'tally-maker.c',
  'tally-table.c',
)
