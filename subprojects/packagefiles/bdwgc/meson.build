project('bdwgc', 'c', version: '8.2.2', default_options: ['warning_level=0', 'werror=false'])

# The features of Debian's build.
defines = [
  '-DALL_INTERIOR_POINTERS',
  '-DENABLE_DISCLAIM',
  '-DGC_ATOMIC_UNCOLLECTABLE',
  '-DGC_BUILTIN_ATOMIC',
  '-DGC_ENABLE_SUSPEND_THREAD',
  '-DGC_GCJ_SUPPORT',
  '-DGC_THREADS',
  '-DHANDLE_FORK',
  '-DJAVA_FINALIZATION',
  '-DLARGE_CONFIG',
  '-DNO_EXECUTE_PERMISSION',
  '-DPARALLEL_MARK',
  '-DTHREAD_LOCAL_ALLOC',
  '-DUSE_MMAP',
  '-DUSE_MUNMAP',
]
system_libraries = [dependency('threads'), dependency('dl')]

gc = static_library('gc', 'extra/gc.c',
  include_directories: 'include',
  c_args: defines + '-fno-strict-aliasing',
  dependencies: system_libraries,
  pic: true)

# Installed, the headers are under gc/; the source tree has no such folder.
run_command('ln', '-sfn', meson.current_source_dir() / 'include', meson.current_build_dir() / 'gc', check: true)

gc_dep = declare_dependency(
  link_with: gc,
  include_directories: include_directories('.', 'include', is_system: true),
  dependencies: system_libraries)
