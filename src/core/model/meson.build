core_libraries += dependency('libzstd', include_type: 'system')
core_sources += files('units.c')
