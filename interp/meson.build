vm_sources += files(
  'call_linking.cpp',
  'frame_roots.cpp',
  'frames.cpp',
  'interpreter.cpp',
  'linking.cpp',
  'tiering.cpp',
  'tracing/explanations.cpp',
  'tracing/frame_trace.cpp',
  'tracing/frame_view.cpp',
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
  cpp_args: [
    '-fno-sanitize=all',
    '-fno-stack-protector',
    '-fcf-protection=none',
    '-falign-functions=32',
    '-fno-tree-slp-vectorize',  # packing two stores into one costs more than it saves
  ],
  override_options: ['optimization=2'],
  include_directories: '..',
  dependencies: libraries,
  pic: true)
