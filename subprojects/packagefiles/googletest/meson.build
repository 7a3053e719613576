project('googletest', 'cpp', version: '1.12.1', default_options: ['warning_level=0', 'werror=false'])

includes = include_directories('googletest/include', 'googlemock/include', is_system: true)

# The linker takes main() from the archive only for a test that has none.
gtest = static_library('gtest',
  'googletest/src/gtest-all.cc', 'googletest/src/gtest_main.cc', 'googlemock/src/gmock-all.cc',
  include_directories: [includes, 'googletest', 'googlemock'],
  dependencies: dependency('threads'))

gtest_dep = declare_dependency(link_with: gtest, include_directories: includes, dependencies: dependency('threads'))
