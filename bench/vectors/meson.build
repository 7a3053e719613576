benchmark_sources += files(
  'Cases.java',
  'FloatingPoint.java',
  'Integers.java',
)
