resources = import('gnome').compile_resources('resources', 'tautline.gresource.xml', c_name: 'tl')

install_data(
  'icons' / app_id + '.svg',
  install_dir: get_option('datadir') / 'icons/hicolor/scalable/apps',
)
install_data(
  app_id + '.mime.xml',
  rename: app_id + '.xml',
  install_dir: get_option('datadir') / 'mime/packages',
)
i18n.merge_file(
  input: app_id + '.desktop.in',
  output: app_id + '.desktop',
  type: 'desktop',
  po_dir: '../po',
  install: true,
  install_dir: get_option('datadir') / 'applications',
)
