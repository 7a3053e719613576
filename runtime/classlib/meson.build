vm_sources += files(
  'boxes.cpp',
  'values.cpp',
  'bindings.cpp',
  'known.cpp',
  'numbers.cpp',
  'java_threads.cpp',
  'perf.cpp',
  'runtime_natives.cpp',
  'scoped_memory.cpp',
  'signals.cpp',
  'thread_dump.cpp',
  'unsafe.cpp',
)
