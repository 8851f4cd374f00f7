core_sources += files('analysis.c', 'concurrency.c', 'critical-path.c')
subdir('lanes')
subdir('profile')
