executable(
  'timeline-benchmark',
  meson.project_source_root() / 'benchmarks/timeline.c',
  dependencies: [gui, support],
)
