c_tests += ['analysis/critical-path', 'analysis/stream']
