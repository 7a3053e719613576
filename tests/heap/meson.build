# A program of its own, since a process has one heap and these tests boot no VM.
heap_tests = executable('heap-tests',
  'bitmap_test.cpp',
  'boehm_test.cpp',
  'collection_test.cpp',
  'heap_fixture.cpp',
  'policy_test.cpp',
  dependencies: [vm, dependency('gtest', main: true)],
  link_depends: '../../launcher/exports.map')

test('heap', heap_tests, protocol: 'gtest', timeout: 300)
test('heap-wide', heap_tests, env: {'HEAP_TESTS_WIDE': '1'}, protocol: 'gtest', timeout: 300)
