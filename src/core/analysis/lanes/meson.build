core_sources += files('crowd.c', 'lanes.c', 'layer.c', 'neighbours.c', 'scratch.c', 'track.c')
