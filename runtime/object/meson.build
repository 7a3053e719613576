vm_sources += files(
  'slot.cpp',
)
