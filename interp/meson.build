vm_sources += files(
  'call_linking.cpp',
  'frames.cpp',
  'interpreter.cpp',
  'linking.cpp',
  'tiering.cpp',
  'translated_code.cpp',
  'translation/blocks.cpp',
  'translation/control_flow.cpp',
  'translation/objects.cpp',
  'translation/operand_stack.cpp',
  'translation/translator.cpp',
  'trivial_methods.cpp',
)

# Each handler must end in a jump, so these are optimised and unsanitised in every kind of build.
handlers = static_library('handlers',
  'handlers/arrays.cpp',
  'handlers/calls.cpp',
  'handlers/control.cpp',
  'handlers/fields.cpp',
  'handlers/objects.cpp',
  'handlers/values.cpp',
  cpp_args: ['-fno-sanitize=all', '-fno-stack-protector', '-fcf-protection=none', '-falign-functions=32'] +
    cpp.get_supported_arguments(
      '-fno-crossjumping',  # both ways out of a branch keep a jump of their own
      '-fno-tree-loop-distribute-patterns',  # a few locals are zeroed faster than memset is called
      '-fno-tree-slp-vectorize'),
  override_options: ['optimization=2'],
  include_directories: '..',
  dependencies: libraries,
  pic: true)
