python_tests += ['project/test_installing', 'project/test_layout', 'project/test_manual', 'project/test_translations']
