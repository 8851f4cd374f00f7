# C tests use GLib's framework. Python tests drive the built programs; see conftest.py.
test_env = environment({
  'G_DEBUG': 'fatal-warnings',
  'G_SLICE': 'always-malloc',
  'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1',
  'LC_ALL': 'C.UTF-8',
  'PYTHONDONTWRITEBYTECODE': '1',
  'TAUTLINE_BUILD': meson.project_build_root(),
  'XDG_CACHE_HOME': meson.current_build_dir() / 'cache',
})
# GLib leaks the names of the folders in which it isolates a test, and only a slow unwinder sees that.
isolated_env = test_env
isolated_env.set('ASAN_OPTIONS', 'fast_unwind_on_malloc=0:malloc_context_size=8')
isolated_env.set('LSAN_OPTIONS', 'suppressions=' + meson.current_source_dir() / 'support/leaks.txt')
test_includes = include_directories('.')
support = declare_dependency(
  link_with: static_library(
    'support',
    ['support/scratch-folder.c', 'support/written-run.c'],
    dependencies: core,
  ),
  dependencies: core,
  include_directories: test_includes,
)

# Each folder adds to these, by path from this folder and without the ending.
c_tests = []
isolated_c_tests = [] # with G_TEST_OPTION_ISOLATE_DIRS
python_tests = []
# These assume the processors to themselves for their planted answers, and so run one at a time.
timed_python_tests = []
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

foreach name : c_tests + isolated_c_tests
  program = executable(name.underscorify(), name + '.c', dependencies: support)
  env = name in isolated_c_tests ? isolated_env : test_env
  test(name, program, env: env, protocol: 'tap', suite: name.split('/')[0], timeout: 120)
endforeach

# pytest is not required here, so that building needs no test tools; without it, these tests fail.
foreach name : python_tests + timed_python_tests
  test(
    name,
    find_program('env'),
    args: ['pytest-3', '-p', 'no:cacheprovider', '--tap', files(name + '.py')],
    env: test_env,
    protocol: 'tap',
    suite: name.split('/')[0],
    timeout: 400,
    is_parallel: name in python_tests,
    priority: name in python_tests ? 1 : 0,
  )
endforeach
