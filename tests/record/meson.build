c_tests += ['record/activity', 'record/processors', 'record/recording']
python_tests += [
  'record/test_activities',
  'record/test_launching',
  'record/test_recovery',
  'record/test_stopping',
]
