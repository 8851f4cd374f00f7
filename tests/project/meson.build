python_tests += ['project/test_installing', 'project/test_layout']
