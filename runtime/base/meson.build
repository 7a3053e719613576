vm_sources += files(
  'check.cpp',
  'method_pattern.cpp',
  'options.cpp',
  'futex.cpp',
  'machine.cpp',
)
