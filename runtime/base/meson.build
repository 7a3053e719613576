vm_sources += files(
  'bitmap.cpp',
  'cgroup.cpp',
  'check.cpp',
  'event_log.cpp',
  'futex.cpp',
  'low_memory.cpp',
  'machine.cpp',
  'method_pattern.cpp',
  'options.cpp',
  'replace_file.cpp',
  'shell_commands.cpp',
  'unicode.cpp',
)
