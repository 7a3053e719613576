vm_sources += files(
  'heap.cpp',
  'heap_policy.cpp',
  'profile.cpp',
  'roots.cpp',
  'slot.cpp',
  'weak_references.cpp',
)
