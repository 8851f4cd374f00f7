scratch = static_library('store-scratch', 'scratch.c', dependencies: support)
foreach name : ['printing', 'querying', 'writing']
  program = executable('store_' + name, name + '.c', dependencies: support, link_with: scratch)
  test('store/' + name, program, env: test_env, protocol: 'tap', suite: 'store', timeout: 120)
endforeach
