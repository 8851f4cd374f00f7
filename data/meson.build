resources = import('gnome').compile_resources('resources', 'tautline.gresource.xml', c_name: 'tl')

install_data(
  'icons' / app_id + '.svg',
  install_dir: get_option('datadir') / 'icons/hicolor/scalable/apps',
)
