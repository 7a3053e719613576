vm_sources += files(
  'allocation.cpp',
  'handshake.cpp',
  'interning.cpp',
  'monitor_table.cpp',
  'monitors.cpp',
  'parking.cpp',
  'strings.cpp',
  'thread_snapshot.cpp',
  'threads.cpp',
)
