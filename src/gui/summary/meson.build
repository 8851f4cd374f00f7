gui_sources += files(
  'finding-list.c',
  'histogram.c',
  'summary-page.c',
  'top-objects.c',
)
