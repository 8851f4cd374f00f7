install_data('tautline.bash', rename: 'tautline', install_dir: get_option('datadir') / 'bash-completion/completions')
install_data('tautline.zsh', rename: '_tautline', install_dir: get_option('datadir') / 'zsh/site-functions')

# A man page for the command and for each of its own, made from their --help.
commands = [
  '',
  'check',
  'compare',
  'control',
  'export',
  'merge',
  'modules',
  'query',
  'record',
  'recover',
  'report',
  'resolve',
  'view',
  'whatif',
]
foreach command : get_option('man') ? commands : []
  custom_target(
    output: ('tautline ' + command).strip().replace(' ', '-') + '.1',
    command: [find_program('man-page'), find_program('help2man'), tautline, command],
    capture: true,
    install: true,
    install_dir: get_option('mandir') / 'man1',
  )
endforeach
