project('tamp', 'cpp',
  version: '0.1.0',
  meson_version: '>= 1.0',
  default_options: ['cpp_std=gnu++20', 'buildtype=release', 'warning_level=2', 'werror=true', 'optimization=2',
                    'cpp_eh=none', 'cpp_rtti=false'])

cpp = meson.get_compiler('cpp')

# --- The JDK ---

jdk_search = run_command('launcher/find-jdk', get_option('jdk'), check: false)
if jdk_search.returncode() != 0
  error(jdk_search.stderr().strip())
endif
jdk_home = jdk_search.stdout().strip()
javac = find_program(jdk_home / 'bin/javac')

# --- Libraries (those that the system lacks come from subprojects/) ---

jni = declare_dependency(compile_args: ['-isystem' + jdk_home / 'include', '-isystem' + jdk_home / 'include/linux'])
gc = declare_dependency(dependencies: dependency('bdw-gc'), compile_args: '-DGC_THREADS')
asmjit = dependency('asmjit', method: 'cmake', modules: ['asmjit::asmjit'], include_type: 'system')
zydis = dependency('zydis', method: 'cmake', modules: ['Zydis::Zydis'], include_type: 'system')
fmt = dependency('fmt').partial_dependency(compile_args: true, includes: true)  # see launcher/static_libraries.cpp
json = dependency('nlohmann_json')
# The VM loads these three when it first needs them, so only their headers count here.
gmp = dependency('gmp').partial_dependency(compile_args: true, includes: true)
libcrypto = dependency('libcrypto', version: '>=3').partial_dependency(compile_args: true, includes: true)
minizip = dependency('minizip').partial_dependency(compile_args: true, includes: true)
libraries = [jni, gc, asmjit, zydis, fmt, json, gmp, libcrypto, minizip, dependency('libffi'), dependency('threads'),
             dependency('dl')]

# --- The VM ---

add_project_arguments(
  '-Wno-invalid-offsetof',  # the JIT takes offsets of members; the ABI fixes them
  '-Wno-missing-field-initializers',
  cpp.get_supported_arguments('-Wno-restrict'),  # GCC 12 warns wrongly inside std::string
  '-fno-strict-aliasing',  # Java objects are raw memory
  '-ffp-contract=off',  # Java rounds after every operation
  '-fno-math-errno',
  '-ftls-model=initial-exec',  # the current thread is one load away
  '-fvisibility=hidden',
  '-fvisibility-inlines-hidden',
  language: 'cpp')

add_project_link_arguments(
  cpp.get_supported_link_arguments('-fuse-ld=gold'),  # links several times faster
  language: 'cpp')

# Each folder adds its files, in the order in which they may include each other.
vm_sources = []
foreach folder : ['runtime/base', 'runtime/classfile', 'runtime/object', 'runtime/meta', 'runtime/heap',
                  'runtime/vm', 'runtime/jni', 'runtime/classlib', 'runtime/tooling', 'runtime/inspect', 'interp',
                  'jit', 'launcher']
  subdir(folder)
endforeach

# An index outside a C array stops the VM at once, instead of spoiling other data.
bounds_checks = get_option('b_sanitize') != 'none' ? [] : ['-fsanitize=bounds', '-fsanitize-undefined-trap-on-error']

# The whole VM. The JDK's libraries ask for it as libjvm.so, so whatever holds it takes that name.
vm = declare_dependency(
  link_whole: [static_library('vm', vm_sources, cpp_args: bounds_checks, dependencies: libraries, pic: true),
               handlers],
  include_directories: '.',
  dependencies: libraries,
  link_args: [
    '-Wl,-soname,libjvm.so',
    '-Wl,--export-dynamic',
    '-Wl,--version-script=' + meson.current_source_dir() / 'launcher/exports.map',
    '-Wl,--wrap=stderr',  # see launcher/static_libraries.cpp
  ])

# --- The JDK-shaped home, and the `tamp` command that links into it ---

# Loading the shared libstdc++ takes longer than loading all the rest.
quick_loading = ['-static-libstdc++', '-static-libgcc', '-Wl,--gc-sections']

libjvm = shared_library('jvm', dependencies: vm, link_args: quick_loading + '-Wl,-Bsymbolic',
                        link_depends: 'launcher/exports.map')
# Each home has the libjli of its own JDK. With the last folder, a copy outside any home can still say so.
jli = declare_dependency(link_args: ['-L' + jdk_home / 'lib', '-ljli',
                                     '-Wl,--disable-new-dtags,-rpath,$ORIGIN/../lib:' + jdk_home / 'lib'])
manual = custom_target(input: 'launcher/help.txt', output: ['help.inc', 'tamp.1'],
                       command: [find_program('launcher/make-manual'), '@INPUT@', meson.project_version(), '@OUTPUT@'],
                       install: true, install_dir: [false, get_option('mandir') / 'man1'])
java = executable('tamp-java', 'launcher/main.cpp', 'launcher/jdks.cpp', manual[0], dependencies: jli,
                  link_args: quick_loading)

subdir('launcher/compare')

make_home = [find_program('launcher/make-home'), jdk_home, java, libjvm, compare]
tamp_home = custom_target('home', output: ['home', 'tamp'], command: make_home + '@OUTPUT@', build_by_default: true,
                          depend_files: ['launcher/find-jdk', 'launcher/jlink'])
tamp = tamp_home[1]
meson.add_install_script(make_home, 'lib/tamp', get_option('bindir') / 'tamp')

subdir('bench')
subdir('tests')
