project('zydis', 'c', version: '4.0.0', default_options: ['warning_level=0', 'werror=false'])

sources = run_command('find', 'src', '-name', '*.c', check: true).stdout().split()
defines = ['-DZYDIS_STATIC_BUILD', '-DZYCORE_STATIC_BUILD']
includes = include_directories('include', 'dependencies/zycore/include', is_system: true)

zydis_dep = declare_dependency(
  link_with: static_library('zydis', sources, include_directories: [includes, 'src'], c_args: defines, pic: true),
  include_directories: includes,
  compile_args: defines)
