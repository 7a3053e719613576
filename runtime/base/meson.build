vm_sources += files(
  'bitmap.cpp',
  'check.cpp',
  'event_log.cpp',
  'method_pattern.cpp',
  'options.cpp',
  'system/cgroup.cpp',
  'system/futex.cpp',
  'system/low_memory.cpp',
  'system/machine.cpp',
  'system/replace_file.cpp',
  'system/shell_commands.cpp',
  'unicode.cpp',
)
