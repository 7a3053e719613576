benchmark_sources += files(
  'Cases.java',
  'Compression.java',
  'Containers.java',
  'Cryptography.java',
  'Encodings.java',
  'Inputs.java',
  'Numbers.java',
  'Reflection.java',
  'Searching.java',
  'Texts.java',
)
