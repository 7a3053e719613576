vm_sources += files(
  'crash_report.cpp',
  'invocation.cpp',
  'options/command_line.cpp',
  'options/compile_commands.cpp',
  'options/hotspot_flags.cpp',
  'options/jit_options.cpp',
  'options/log_options.cpp',
  'options/option_text.cpp',
  'start.cpp',
  'static_libraries.cpp',
)
