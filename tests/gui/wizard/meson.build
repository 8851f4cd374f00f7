gui_tests += ['wizard/running', 'wizard/sidebar', 'wizard/typed-text', 'wizard/wizard']
timed_python_tests += 'gui/wizard/test_launch_journeys'

executable(
  'filter',
  '../../subjects/wizard/filter.c',
  dependencies: dependency('threads'),
  override_options: ['b_sanitize=none', 'debug=true', 'optimization=2'],
)
