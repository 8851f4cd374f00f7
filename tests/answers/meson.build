c_tests += ['answers/merging', 'answers/replay', 'answers/spans']
timed_python_tests += [
  'answers/test_comparing',
  'answers/test_exporting',
  'answers/test_findings',
  'answers/test_flight_recorder',
  'answers/test_servers',
  'answers/test_what_if',
]
