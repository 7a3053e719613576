vm_sources += files(
  'event_log.cpp',
)
