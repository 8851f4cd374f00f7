core_sources += files('analysis.c', 'concurrency.c', 'critical-path.c', 'ranks.c')
subdir('lanes')
subdir('profile')
