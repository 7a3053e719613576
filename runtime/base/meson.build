vm_sources += files(
  'check.cpp',
  'futex.cpp',
  'low_memory.cpp',
  'machine.cpp',
  'method_pattern.cpp',
  'options.cpp',
)
