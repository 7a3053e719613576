vm_sources += files(
  'compiler.cpp',
)
