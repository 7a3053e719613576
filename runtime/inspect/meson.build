vm_sources += files(
  'bytecode_text.cpp',
  'event_log.cpp',
)
