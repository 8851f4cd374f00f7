c_tests += ['profile/planted', 'profile/properties', 'profile/summary']
