vm_sources += files(
  'allocation.cpp',
  'calls.cpp',
  'exceptions.cpp',
  'handshake.cpp',
  'interning.cpp',
  'monitor_table.cpp',
  'monitors.cpp',
  'parking.cpp',
  'stack_walk.cpp',
  'strings.cpp',
  'thread_snapshot.cpp',
  'threads.cpp',
)
