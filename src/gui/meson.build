gui_libraries = [
  core,
  dependency('gtk4', version: '>= 4.8', include_type: 'system'),
  dependency('libadwaita-1', version: '>= 1.2', include_type: 'system'),
  dependency('gtksourceview-5', version: '>= 5.6', include_type: 'system'),
]
gui_versions = [
  '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8',
  '-DGDK_VERSION_MAX_ALLOWED=GDK_VERSION_4_8',
  '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2',
  '-DADW_VERSION_MAX_ALLOWED=ADW_VERSION_1_2',
  '-DGTK_SOURCE_VERSION_MIN_REQUIRED=GTK_SOURCE_VERSION_5_6',
  '-DGTK_SOURCE_VERSION_MAX_ALLOWED=GTK_SOURCE_VERSION_5_6',
]

# Each folder adds its sources.
gui_sources = files(
  'alert.c',
  'application.c',
  'banner.c',
  'bar.c',
  'chips.c',
  'comparison-window.c',
  'context-menu.c',
  'curve.c',
  'file-chooser.c',
  'legend.c',
  'palette.c',
  'picture.c',
  'recovery-offer.c',
  'refresher.c',
  'regions/regions-page.c',
  'result-view.c',
  'row-selection.c',
  'selection.c',
  'sheet-view.c',
  'spans/spans-page.c',
  'toolkit.c',
  'view-state.c',
  'welcome-page.c',
  'what-if/lever.c',
  'what-if/what-if-page.c',
  'window.c',
)
subdir('profile')
subdir('source')
subdir('summary')
subdir('timeline')
subdir('wizard')

gui = declare_dependency(
  link_with: static_library(
    'tautline-gui',
    gui_sources,
    resources,
    c_args: gui_versions,
    dependencies: gui_libraries,
  ),
  compile_args: gui_versions,
  dependencies: gui_libraries,
)

product += executable(
  'tautline-window',
  'main.c',
  dependencies: gui,
  install: true,
  install_dir: private_libdir,
)
