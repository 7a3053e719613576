vm_sources += files(
  'bindings.cpp',
  'known.cpp',
  'numbers.cpp',
)
