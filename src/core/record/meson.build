core_sources += files('installation.c')
