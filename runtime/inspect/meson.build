vm_sources += files(
  'bytecode_text.cpp',
  'analysis.cpp',
  'method_details.cpp',
  'profile_output.cpp',
  'recorder.cpp',
  'sampler.cpp',
  'stack_capture.cpp',
)
