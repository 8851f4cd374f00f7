timed_python_tests += 'store/test_store_commands'
store_support = static_library('store-support', 'scratch.c', 'walk.c', dependencies: support)
foreach name : ['damage', 'printing', 'querying', 'writing']
  program = executable('store_' + name, name + '.c', dependencies: support, link_with: store_support)
  test('store/' + name, program, env: test_env, protocol: 'tap', suite: 'store', timeout: 120)
endforeach
