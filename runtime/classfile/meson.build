vm_sources += files(
  'bytecode.cpp',
  'class_file.cpp',
  'format_attributes.cpp',
  'format_check.cpp',
  'format_constants.cpp',
  'symbol.cpp',
  'syntax.cpp',
  'verifier/code_map.cpp',
  'verifier/instruction_checker.cpp',
  'verifier/type_checker.cpp',
  'verifier/type_state.cpp',
  'verifier/verification_type.cpp',
)
