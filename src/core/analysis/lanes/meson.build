core_sources += files('crowd.c', 'lanes.c', 'layer.c', 'neighbours.c', 'spill.c', 'track.c')
