gui_sources += files(
  'columns.c',
  'flame-graph.c',
  'profile-page.c',
  'row-commands.c',
  'row-list.c',
  'row-table.c',
)
