subdir('unit')
subdir('heap')
subdir('jni')
subdir('tools')

test('generated-threads', find_program('run-generated'),
  args: ['--tamp', tamp, '--jdk', jdk_home, '--classes', meson.current_build_dir() / 'generated', '--threads',
         '--programs=12', 'Xint', 'tier=1', 'hot=0,stress', 'hot=3,stress', 'Compressed'],
  depends: tamp_home,
  protocol: 'tap',
  is_parallel: false,
  timeout: 600)

test('handlers', find_program('handlers-end-in-jumps'), args: handlers)

foreach suite : ['command-line', 'diagnostics', 'inspect', 'install', 'jni', 'java', 'limits', 'optimizer',
                 'generated', 'tools', 'profiles']
  test(suite, find_program('run-' + suite),
    args: ['--tamp', tamp, '--jdk', jdk_home, '--classes', meson.current_build_dir() / suite],
    depends: [tamp_home, jni_test_programs, test_agent],
    protocol: 'tap',
    is_parallel: false,  # the Java runner uses every core
    timeout: 1200)
endforeach

foreach version : ['17', '21', '25']
  if import('fs').read(jdk_home / 'release').contains('JAVA_VERSION="' + version)
    continue
  endif
  test('java-' + version, find_program('run-java'),
    args: ['--tamp', tamp, '--jdk', jdk_home, '--classes', meson.current_build_dir() / 'java', '--java', version],
    depends: tamp_home,
    protocol: 'tap',
    is_parallel: false,
    timeout: 1200)
  test('tools-' + version, find_program('run-tools'),
    args: ['--tamp', tamp, '--jdk', jdk_home, '--classes', meson.current_build_dir() / 'tools', '--java', version,
           'debugging', 'self_attach', 'each_command', 'jdks_tools', 'jmx', 'native_agent'],
    depends: [tamp_home, test_agent],
    protocol: 'tap',
    is_parallel: false,
    timeout: 600)
endforeach

# Slices of the Java programs again: with collections all the time, with a check of the write barrier, with references
# of 64 bits, and ready for a debugger.
stressed_programs = [
  'bytecode/', 'dispatch/', 'language/', 'optimizations/', 'CoreReflection', 'DynamicLinkage',
  'exceptions/Handlers', 'Initialisation', 'memory/Finalizable', 'memory/References', 'MethodHandleCalls',
  'library/Ciphers', 'library/Digests', 'OnStackReplacement', 'threads/Handshakes', 'threads/Monitors',
]
programs_with_wide_references = [
  'objects/', 'FramesAreRoots', 'IdentityHashes', 'ObjectsOfManySizes', 'OldToYoung', 'OverlappingCopies',
  'UnsafeAccess', 'VarHandleAccess', 'YoungReferences',
]
programs_with_vector_shortcuts = ['Base64Texts', 'library/Ciphers', 'library/Digests', 'ShortStrings']
foreach name, slice : {
  'stress-gc-int': ['--mode=int', '--tamp-flags=-Xjit:stress=gc -Xint', stressed_programs],
  'stress-gc-early': ['--mode=early', '--tamp-flags=-Xjit:stress=gc', stressed_programs],
  'stress-barriers': ['--mode=early', '--tamp-flags=-Xjit:stress=barriers', 'memory/', 'threads/'],
  'wide-references': ['--mode=int', '--mode=early', '--tamp-flags=-XX:-UseCompressedOops',
                      programs_with_wide_references],
  'debuggable': ['--mode=early', '--mode=opt', 'bytecode/', 'language/', 'exceptions/Handlers', 'OnStackReplacement',
                 '--tamp-flags=-agentlib:jdwp=transport=dt_socket,server=y,suspend=n,quiet=y,address=127.0.0.1:0'],
  'shortcuts-avx2': ['--mode=jit', '--tamp-flags=-Xjit:vectors=32', programs_with_vector_shortcuts],
  'short-arrays-stressed': ['--mode=opt', '--tamp-flags=-XX:-UseCompressedOops -Xjit:stress=spills+barriers',
                            'ShortCopies', 'ShortStrings'],
}
  test(name, find_program('run-java'),
    args: ['--tamp', tamp, '--jdk', jdk_home, '--classes', meson.current_build_dir() / 'java', slice],
    depends: tamp_home,
    protocol: 'tap',
    is_parallel: false,
    timeout: 600)
endforeach
