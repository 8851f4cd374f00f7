# Built with debug information in every kind of build, since its source lines are what it is for.
example_folder = get_option('datadir') / 'tautline'
product += executable(
  'ledger',
  'ledger.c',
  dependencies: dependency('threads'),
  override_options: ['debug=true', 'optimization=2', 'b_sanitize=none'],
  install: true,
  install_dir: private_libdir,
)
install_data('ledger.c', install_dir: example_folder)
