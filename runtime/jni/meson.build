vm_sources += files(
  'array_functions.cpp',
  'call_functions.cpp',
  'class_functions.cpp',
  'field_functions.cpp',
  'native_methods.cpp',
  'references.cpp',
  'string_functions.cpp',
  'symbol_names.cpp',
  'thread_functions.cpp',
)
