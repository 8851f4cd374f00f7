core_sources += files('line-pairs.c', 'listing.c', 'remap.c', 'source-file.c', 'stop.c')
