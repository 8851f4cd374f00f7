python_tests += 'collector/test_instructions'
timed_python_tests += [
  'collector/test_annotations',
  'collector/test_awkward',
  'collector/test_decoy',
  'collector/test_levels',
  'collector/test_openmp',
  'collector/test_other_waits',
  'collector/test_primitives',
  'collector/test_ranks',
  'collector/test_process_trees',
  'collector/test_real_programs',
  'collector/test_samples',
]

# The command as test_instructions counts it: optimised, and without sanitizers.
if get_option('b_sanitize') != 'none' or get_option('optimization') != '2'
  executable(
    'counted-tautline',
    cli_sources + core_sources,
    c_args: [glib_versions, tuning],
    dependencies: core_libraries,
    include_directories: includes,
    override_options: ['optimization=2', 'b_sanitize=none', 'debug=false', 'b_coverage=false'],
  )
  test_env.set('TAUTLINE_COUNTED', meson.current_build_dir() / 'counted-tautline')
endif
