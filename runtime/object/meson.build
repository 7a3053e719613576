vm_sources += files(
  'slot.cpp',
  'heap.cpp',
  'heap_policy.cpp',
  'roots.cpp',
  'weak_references.cpp',
)
