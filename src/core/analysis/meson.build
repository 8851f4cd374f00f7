core_sources += files()
subdir('lanes')
subdir('profile')
