vm_sources += files(
  'bytecode.cpp',
  'class_file.cpp',
  'symbol.cpp',
  'syntax.cpp',
)
