# "meson compile tautline-pot tautline-update-po" renews the template and the catalogues.
product += i18n.gettext(
  meson.project_name(),
  preset: 'glib',
  args: ['--add-comments=Translators:', '--add-location=file'],
)[0]
