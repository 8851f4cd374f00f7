python_tests += [
  'collector/test_annotations',
  'collector/test_awkward',
  'collector/test_decoy',
  'collector/test_instructions',
  'collector/test_levels',
  'collector/test_openmp',
  'collector/test_other_waits',
  'collector/test_primitives',
  'collector/test_ranks',
  'collector/test_process_trees',
  'collector/test_real_programs',
  'collector/test_samples',
]
