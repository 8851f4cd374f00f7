c_tests += ['analysis/critical-path', 'analysis/stream']
c_tests += 'analysis/tracks'
