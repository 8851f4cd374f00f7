isolated_c_tests += ['record/activity', 'record/processors', 'record/recording']
timed_python_tests += [
  'record/test_activities',
  'record/test_launching',
  'record/test_recovery',
  'record/test_stopping',
]

rally = executable(
  'rally',
  '../subjects/record/rally.c',
  dependencies: dependency('threads'),
  override_options: 'b_sanitize=none',
)
test(
  'record/truncation',
  executable('record_truncation', 'truncation.c', dependencies: support),
  args: [collector, rally],
  env: test_env,
  protocol: 'tap',
  suite: 'record',
  timeout: 120,
)
