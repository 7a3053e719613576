vm_sources += files(
  'bytecode.cpp',
)
