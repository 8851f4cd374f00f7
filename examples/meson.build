# Built with debug information in every kind of build, since its source lines are what it is for.
# That names the source by a relative path, which is found beside the program wherever that is put.
product += executable(
  'ledger',
  import('fs').copyfile('ledger.c', install: true, install_dir: private_libdir / 'examples'),
  c_args: '-fdebug-prefix-map=' + meson.project_build_root() + '=.',
  dependencies: dependency('threads'),
  override_options: ['debug=true', 'optimization=2', 'b_sanitize=none'],
  install: true,
  install_dir: private_libdir,
)
