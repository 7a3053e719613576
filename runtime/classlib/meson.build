vm_sources += files(
  'boxes.cpp',
  'values.cpp',
  'bindings.cpp',
  'known.cpp',
  'numbers.cpp',
)
