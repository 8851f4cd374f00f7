# C tests use GLib's framework. Python tests drive the built programs; see conftest.py.
test_env = environment({
  'G_DEBUG': 'fatal-warnings',
  'G_SLICE': 'always-malloc',
  'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1',
  'LC_ALL': 'C.UTF-8',
  'PYTHONDONTWRITEBYTECODE': '1',
  'TAUTLINE_BUILD': meson.project_build_root(),
})
# Only C tests use GLib's framework, and only a slow unwinder sees through GLib to its leak.
c_test_env = test_env
c_test_env.set('ASAN_OPTIONS', 'fast_unwind_on_malloc=0:malloc_context_size=8')
c_test_env.set('LSAN_OPTIONS', 'suppressions=' + meson.current_source_dir() / 'support/leaks.txt')
test_includes = include_directories('.')
support = declare_dependency(
  link_with: static_library('support', 'support/written-run.c', dependencies: core),
  dependencies: core,
  include_directories: test_includes,
)

# Each folder adds to these, by path from this folder and without the ending.
c_tests = []
python_tests = []
subdir('analysis')
subdir('answers')
subdir('collector')
subdir('profile')
subdir('project')
subdir('record')
subdir('store')
subdir('symbols')
subdir('fuzz')
if get_option('gui')
  subdir('gui')
endif

foreach name : c_tests
  program = executable(name.underscorify(), name + '.c', dependencies: support)
  test(name, program, env: c_test_env, protocol: 'tap', suite: name.split('/')[0], timeout: 120)
endforeach

# pytest is not required here, so that building needs no test tools; without it, these tests fail.
# They run one at a time, since their subjects' planted answers assume the processors to themselves.
foreach name : python_tests
  test(
    name,
    find_program('env'),
    args: ['pytest-3', '-p', 'no:cacheprovider', '--tap', files(name + '.py')],
    env: test_env,
    protocol: 'tap',
    suite: name.split('/')[0],
    timeout: 400,
    is_parallel: false,
  )
endforeach
