gui_sources += files(
  'caption.c',
  'code-view.c',
  'editor.c',
  'frame-pane.c',
  'pair-list.c',
  'side.c',
  'source-page.c',
  'stack-list.c',
  'weight-gutter.c',
)
