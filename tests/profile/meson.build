c_tests += ['profile/planted', 'profile/properties', 'profile/summary']
executable('profile-benchmark', '../../benchmarks/profile.c', dependencies: support)
