unit_test_sources = files(
  'bindings_test.cpp',
  'cgroup_test.cpp',
  'classes_test.cpp',
  'command_line_test.cpp',
  'concurrency_test.cpp',
  'emitters_test.cpp',
  'heap_test.cpp',
  'interpreter_test.cpp',
  'jit_test.cpp',
  'profile_limits_test.cpp',
  'jni_names_test.cpp',
  'vm_fixture.cpp',
)

# What `VmTest::load` can find.
unit_test_java_sources = files(
  'java/Compiled.java',
  'java/Emitted.java',
  'java/Layouts.java',
  'java/Interpreted.java',
  'java/NativeNames.java',
)

unit_test_classes = custom_target(
  input: unit_test_java_sources,
  output: 'classes',
  command: [javac, '-g', '-encoding', 'UTF-8', '-d', '@OUTPUT@', '@INPUT@'],
  build_by_default: true)

unit_tests = executable('unit-tests', unit_test_sources,
  dependencies: [vm, dependency('gtest', main: true), dependency('gmock')],
  link_args: '-fuse-ld=bfd',  # gold gives a program no SONAME
  link_depends: '../../launcher/exports.map')

test('unit', unit_tests, depends: [unit_test_classes, tamp_home], protocol: 'gtest', timeout: 300)
