# C tests that link the window's library, by path from this folder and without the ending. Each
# runs on a display of its own. Python tests go in timed_python_tests, as 'gui/...'.
gui_tests = ['needle', 'palette', 'view-state']
isolated_c_tests += ['gui/source']
timed_python_tests += ['gui/test_desktop', 'gui/test_answers', 'gui/test_journeys']
subdir('wizard')

foreach name : gui_tests
  test(
    'gui' / name,
    find_program('desktop.py'),
    args: executable(name.underscorify(), name + '.c', dependencies: [gui, support]),
    env: test_env,
    protocol: 'tap',
    suite: 'gui',
    timeout: 120,
  )
endforeach
