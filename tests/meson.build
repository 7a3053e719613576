subdir('unit')
subdir('jni')

test('handlers', find_program('handlers-end-in-jumps'), args: handlers)

foreach suite : ['command-line', 'diagnostics', 'inspect', 'install', 'jni', 'java', 'limits', 'generated']
  test(suite, find_program('run-' + suite),
    args: ['--tamp', tamp, '--jdk', jdk_home, '--classes', meson.current_build_dir() / suite],
    depends: [tamp_home, jni_test_programs],
    protocol: 'tap',
    is_parallel: false,  # the Java runner uses every core
    timeout: 1200)
endforeach
