python_tests += [
  'collector/test_awkward',
  'collector/test_decoy',
  'collector/test_levels',
  'collector/test_primitives',
  'collector/test_process_trees',
  'collector/test_real_programs',
]
