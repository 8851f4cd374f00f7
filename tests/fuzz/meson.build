# Compiled in every build, so that they keep up with the code; linked only by scripts/fuzz.
foreach name : ['activity', 'chunk', 'events', 'module', 'names', 'result', 'spool']
  target = static_library('fuzz-' + name, name + '.c', dependencies: support)
  if get_option('fuzz')
    executable(
      'fuzz-' + name,
      dependencies: support,
      link_args: '-fsanitize=fuzzer',
      link_whole: target,
      link_with: store_support,
    )
  endif
endforeach
