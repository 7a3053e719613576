vm_sources += files(
  'blocks.cpp',
  'heap.cpp',
  'heap_policy.cpp',
  'heap_space.cpp',
  'marking.cpp',
  'roots.cpp',
  'unloading.cpp',
  'weak_references.cpp',
)
