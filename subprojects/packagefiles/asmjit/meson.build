project('asmjit', 'cpp', version: '1.9.0', default_options: ['warning_level=0', 'werror=false'])

sources = run_command('find', 'src/asmjit/core', 'src/asmjit/x86', '-name', '*.cpp', check: true).stdout().split()
defines = ['-DASMJIT_STATIC', '-DASMJIT_NO_FOREIGN']
includes = include_directories('src', is_system: true)

asmjit_dep = declare_dependency(
  link_with: static_library('asmjit', sources, include_directories: includes, cpp_args: defines, pic: true),
  include_directories: includes,
  compile_args: defines,
  dependencies: dependency('threads'))
