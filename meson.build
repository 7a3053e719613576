project('tamp', 'cpp',
  version: '0.1.0',
  meson_version: '>= 1.0',
  default_options: ['cpp_std=gnu++20', 'buildtype=release', 'warning_level=2', 'werror=true', 'optimization=2',
                    'cpp_eh=none', 'cpp_rtti=false'])

cpp = meson.get_compiler('cpp')

# --- The JDK ---

jdk_home = '/usr/lib/jvm/java-17-openjdk-amd64'
javac = find_program(jdk_home / 'bin/javac')

# --- Libraries ---

jni = declare_dependency(compile_args: ['-isystem' + jdk_home / 'include', '-isystem' + jdk_home / 'include/linux'])
gc = declare_dependency(dependencies: dependency('bdw-gc'), compile_args: '-DGC_THREADS')
asmjit = dependency('asmjit', method: 'cmake', modules: ['asmjit::asmjit'], include_type: 'system')
zydis = dependency('zydis', method: 'cmake', modules: ['Zydis::Zydis'], include_type: 'system')
libraries = [jni, gc, asmjit, zydis, dependency('libffi'), dependency('fmt'), dependency('threads'), dependency('dl')]

# --- The VM ---

add_project_arguments(
  '-Wno-invalid-offsetof',  # the JIT takes offsets of members; the ABI fixes them
  '-Wno-missing-field-initializers',
  cpp.get_supported_arguments('-Wno-restrict'),  # GCC 12 warns wrongly inside std::string
  '-fno-strict-aliasing',  # Java objects are raw memory
  '-ffp-contract=off',  # Java rounds after every operation
  '-fno-math-errno',
  '-fvisibility=hidden',
  '-fvisibility-inlines-hidden',
  language: 'cpp')

# Each folder adds its files, in the order in which they may include each other.
vm_sources = []
foreach folder : ['runtime/base', 'runtime/classfile', 'runtime/object', 'runtime/vm', 'runtime/jni',
                  'runtime/classlib', 'interp', 'jit']
  subdir(folder)
endforeach

vm = declare_dependency(
  link_whole: static_library('vm', vm_sources, dependencies: libraries, pic: true),
  include_directories: '.',
  dependencies: libraries)

subdir('launcher')
subdir('bench')
subdir('tests')
