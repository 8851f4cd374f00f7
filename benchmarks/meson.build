# benchmarks/run builds and runs these.
benchmarks = []
foreach name : ['cases', 'later-cases', 'lockbench', 'timed', 'workloads']
  benchmarks += executable(
    name,
    name + '.c',
    dependencies: [dependency('threads'), dependency('openmp')],
    c_args: '-gdwarf-4', # the last that Coz reads
    override_options: ['optimization=2', 'b_sanitize=none'],
  )
endforeach
benchmarks += executable('without-perf', '../tests/subjects/samples/without-perf.c')
foreach name : ['profile', 'store']
  benchmarks += executable(name, name + '.c', dependencies: support)
endforeach
foreach name : get_option('gui') ? ['timeline', 'window', 'wizard'] : []
  benchmarks += executable(name, name + '.c', dependencies: [gui, support])
endforeach
alias_target('benchmarks', benchmarks)
