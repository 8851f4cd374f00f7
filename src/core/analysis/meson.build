core_sources += files('analysis.c', 'concurrency.c', 'critical-path.c', 'ranks.c')
subdir('lanes')
subdir('profile')
core_sources += files(
  'findings/contention.c',
  'findings/findings.c',
  'findings/hangs.c',
  'findings/slow-spans.c',
  'findings/structure.c',
  'merge.c',
  'replay/change.c',
  'replay/pools.c',
  'replay/script.c',
  'replay/simulation.c',
  'replay/what-if.c',
  'span-boundaries.c',
  'span-series.c',
  'spans.c',
)
