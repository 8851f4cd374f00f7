c_tests += ['record/activity', 'record/processors', 'record/recording']
python_tests += [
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
  env: c_test_env,
  protocol: 'tap',
  suite: 'record',
  timeout: 120,
)
