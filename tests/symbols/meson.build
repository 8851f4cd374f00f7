executable('describe', 'describe.c', dependencies: core)
c_tests += ['symbols/look-up']
python_tests += [
  'symbols/test_disassembly',
  'symbols/test_readiness',
  'symbols/test_symbol_names',
  'symbols/test_symbol_places',
]
