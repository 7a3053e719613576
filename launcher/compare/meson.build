# `tamp --compare`. It is a program of its own, so that the `java` command stays small and starts quickly.
embedded_page = custom_target(
  input: ['page/page.html', 'page/page.css', 'page/elements.js', 'page/charts.js', 'page/code.js',
          'page/methods.js', 'page/sites.js', 'page/page.js'],
  output: 'embedded_page.cpp',
  command: [find_program('page/embed'), '@INPUT@'],
  capture: true)

compare = executable('tamp-compare',
  'baseline.cpp',
  'changes.cpp',
  'comparison.cpp',
  'formats.cpp',
  'main.cpp',
  'output.cpp',
  'process.cpp',
  'request.cpp',
  'session.cpp',
  'sources.cpp',
  'statistics.cpp',
  'text_report.cpp',
  embedded_page,
  '../options/option_text.cpp',
  '../../runtime/base/system/replace_file.cpp',
  '../../runtime/inspect/reports/words.cpp',
  include_directories: '../..',
  dependencies: [dependency('fmt'), jli, json],
  override_options: [
    'optimization=1',  # it only waits, and the JSON library then compiles sooner
    'cpp_eh=default',  # that library throws for a damaged file
  ])
