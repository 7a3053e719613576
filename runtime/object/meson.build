vm_sources += files(
  'object.cpp',
  'slot.cpp',
)
