vm_sources += files(
  'static_libraries.cpp',
)
