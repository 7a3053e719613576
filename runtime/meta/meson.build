vm_sources += files(
  'attributes.cpp',
  'class.cpp',
  'class_builder.cpp',
  'class_loader.cpp',
  'class_owner.cpp',
  'constant_pool.cpp',
  'field_layout.cpp',
  'interface_ids.cpp',
  'lookup.cpp',
  'metadata.cpp',
  'method.cpp',
  'profile.cpp',
)
