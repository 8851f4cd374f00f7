# benchmarks/run builds and runs these.
benchmarks = [
  executable('lockbench', 'lockbench.c', dependencies: dependency('threads'), override_options: 'b_sanitize=none'),
  executable(
    'cases',
    'cases.c',
    dependencies: [dependency('threads'), dependency('openmp')],
    override_options: 'b_sanitize=none',
  ),
  executable(
    'workloads',
    'workloads.c',
    dependencies: [dependency('threads'), dependency('openmp')],
    override_options: 'b_sanitize=none',
  ),
  executable('without-perf', '../tests/subjects/samples/without-perf.c'),
  executable('profile', 'profile.c', dependencies: support),
  executable('timed', 'timed.c'),
  executable('store', 'store.c', dependencies: support),
]
if get_option('gui')
  benchmarks += executable('timeline', 'timeline.c', dependencies: [gui, support])
  benchmarks += executable('wizard', 'wizard.c', dependencies: [gui, support])
endif
alias_target('benchmarks', benchmarks)
