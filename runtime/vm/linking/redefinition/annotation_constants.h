// Keeps annotations readable when their class is redefined.
//
// Reflection hands out the bytes of annotations, and the library decodes them later, with whatever constant
// pool the class has then. So all versions of a class share one pool for that: the original one, with the
// constants appended that later annotations have needed.
#pragma once

namespace tamp {

struct Class;

// Rewrites the annotations of a new version to use that pool. The caller is at a safepoint.
void share_annotation_constants(Class& type, const Class& version);

}  // namespace tamp
