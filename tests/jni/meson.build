add_languages('c', native: false)
unused_parameters = '-Wno-unused-parameter'  # JNI gives them

jni_test_programs = [
  shared_library('natives', 'natives.c', c_args: unused_parameters, dependencies: [jni, dependency('threads')]),
  shared_library('waits', 'waits.c', c_args: unused_parameters, dependencies: [jni, dependency('threads')]),
  shared_library('stores', 'stores.c', c_args: unused_parameters, dependencies: jni),
  executable('embed', 'embed.c', c_args: unused_parameters, export_dynamic: true,
             dependencies: [jni, dependency('threads'), dependency('dl')]),
]
