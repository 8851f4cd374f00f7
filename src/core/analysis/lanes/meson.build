core_sources += files(
  'crowd.c',
  'lanes.c',
  'layer.c',
  'neighbours.c',
  'preview.c',
  'slices.c',
  'spill.c',
  'track.c',
)
