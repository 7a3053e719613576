benchmark_sources += files(
  'Accessors.java',
  'Arithmetic.java',
  'Cases.java',
  'Conditions.java',
  'Indices.java',
  'Reductions.java',
  'Rows.java',
  'Widths.java',
)

executable('loops-in-cpp', 'loops.cpp',
  cpp_args: ['-march=native', '-fstrict-aliasing'],
  override_options: ['optimization=3'])
