# Loaded into the target, so it links nothing but libc, binds every symbol when it is loaded, and is
# optimised and free of sanitizers in every kind of build.
collector_link_args = ['-static-libgcc', '-Wl,-z,now', '-Wl,--exclude-libs,ALL', '-Wl,-Bsymbolic']
if host_machine.cpu_family() == 'x86_64'
  collector_link_args += '-Wl,--version-script=' + meson.current_source_dir() / 'x86-64.map'
endif

collector = shared_library(
  'tautline-collector',
  files(
    'calls.c',
    'channels.c',
    'environment.c',
    'frame-rule.c',
    'holds.c',
    'itt.c',
    'lifetime.c',
    'log.c',
    'mappings.c',
    'modules.c',
    'ompt.c',
    'process.c',
    'real.c',
    'runtimes.c',
    'stack.c',
    'teams.c',
    'ticker.c',
    'waits.c',
    'wrap-conditions.c',
    'wrap-descriptors.c',
    'wrap-events.c',
    'wrap-exec.c',
    'wrap-gomp.c',
    'wrap-io.c',
    'wrap-kernel.c',
    'wrap-locks.c',
    'wrap-mpi.c',
    'wrap-openmp-locks.c',
    'wrap-processes.c',
    'wrap-sleeps.c',
    'wrap-threads.c',
  ),
  c_args: cc.get_supported_arguments(
    # Many Intel processors decode a branch slowly if it crosses such a boundary.
    '-Wa,-mbranches-within-32B-boundaries',
    '-U_FORTIFY_SOURCE',
    '-U_FILE_OFFSET_BITS',
    '-fasynchronous-unwind-tables',
    '-fno-delete-null-pointer-checks',
    '-fno-plt',
    '-foptimize-sibling-calls',
    '-Wno-nonnull-compare',
  ),
  gnu_symbol_visibility: 'hidden',
  include_directories: includes,
  link_args: collector_link_args,
  link_depends: 'x86-64.map',
  override_options: ['optimization=2', 'b_sanitize=none', 'b_coverage=false'],
  install: true,
  install_dir: private_libdir,
)
