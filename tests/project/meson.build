python_tests += ['project/test_installing', 'project/test_layout']
timed_python_tests += ['project/test_manual', 'project/test_translations']
