# What to record.
core_sources += files(
  'activity-check.c',
  'activity-file.c',
  'activity-key.c',
  'activity-list.c',
  'activity-options.c',
  'activity.c',
  'module-choice.c',
  'pace.c',
  'settings.c',
  'shell-words.c',
  'wrapper-script.c',
)

# Judging a program before its launch.
core_sources += files(
  'loader-cache.c',
  'needed-modules.c',
  'program-file.c',
  'readiness.c',
  'remote-command.c',
)

# Launching, watching and recovering.
core_sources += files(
  'arena.c',
  'control.c',
  'conversion.c',
  'cpu-probe.c',
  'installation.c',
  'live-run.c',
  'job.c',
  'launch.c',
  'private-folder.c',
  'process-tree.c',
  'process-view.c',
  'processors.c',
  'sampler.c',
  'recorder.c',
  'recording.c',
  'recovery.c',
  'result-name.c',
  'run-notes.c',
  'scratch.c',
  'signals.c',
  'skeleton.c',
  'span-alarm.c',
  'spool-trim.c',
  'spool-writer.c',
  'watch.c',
)
