# The manual as web pages, which F1 opens.
manual_folder = get_option('datadir') / 'doc/tautline'
pages = {'index': '../README'}
foreach name : [
  'answers',
  'architecture',
  'commands',
  'installing',
  'launching',
  'openmp',
  'performance',
  'report',
  'results',
  'servers',
  'symbols',
  'terms',
  'timeline',
  'tutorial',
  'waits',
  'window',
  'wizard',
]
  pages += {name: name}
endforeach

foreach name, source : pages
  product += custom_target(
    input: source + '.md',
    output: name + '.html',
    command: [find_program('../scripts/web-page'), find_program('lowdown'), '@INPUT@'],
    capture: true,
    install: true,
    install_dir: manual_folder,
  )
endforeach
foreach name : ['profile', 'source', 'summary', 'timeline', 'what-if']
  product += import('fs').copyfile('images' / name + '.png', install: true, install_dir: manual_folder)
endforeach
