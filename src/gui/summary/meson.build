gui_sources += files(
  'histogram.c',
  'summary-page.c',
  'top-objects.c',
)
