foreach name : ['activity', 'chunk', 'events', 'module', 'names', 'result', 'spool']
  executable(
    'fuzz-' + name,
    name + '.c',
    dependencies: support,
    link_args: '-fsanitize=fuzzer',
    link_with: store_support,
  )
endforeach
