vm_sources += files(
  'bus_errors.cpp',
  'command_line.cpp',
  'compile_commands.cpp',
  'crash_report.cpp',
  'hotspot_flags.cpp',
  'invocation.cpp',
  'jit_options.cpp',
  'log_options.cpp',
  'option_text.cpp',
  'start.cpp',
  'static_libraries.cpp',
)
