#include "tests/heap/heap_fixture.h"

#include <cstdlib>
#include <cstring>

#include "runtime/base/options.h"
#include "runtime/meta/class_owner.h"

namespace tamp {
namespace {

heap::AllocationBuffer buffer;
heap::Mutator mutator = {&buffer};
Class* node_class = nullptr;
Class* bytes_class = nullptr;
Class* references_class = nullptr;

Class* new_class(ClassOwner& owner, Shape shape, Type element_type) {
  Class* type = owner.metadata.create<Class>();
  type->owner = &owner;
  type->shape = shape;
  type->element_type = element_type;
  type->element_shift = size_shift(element_type);
  return type;
}

Object* allocate(const Class& type, size_t bytes) {
  heap::Cell cell = {bytes <= tuning::kMaxSmallObjectBytes ? buffer.try_allocate(bytes) : nullptr};
  if (cell.start == nullptr) cell = heap::allocate(mutator, bytes);
  if (cell.start == nullptr) cell = heap::collect_and_allocate(mutator, bytes);
  if (cell.start == nullptr) return nullptr;
  if (!cell.dirty.empty()) std::memset(cell.dirty.start, 0, cell.dirty.bytes());
  return new (cell.start) Object{type.address()};
}

Array* new_array(const Class& type, jint length) {
  Object* object = allocate(type, layout::array_bytes(type.element_shift, length));
  if (object == nullptr) return nullptr;
  object->as_array().length = length;
  return &object->as_array();
}

}  // namespace

void BareHeapTest::SetUpTestSuite() {
  if (node_class != nullptr) return;
  options.max_heap_bytes = kLimit;
  options.processor_count = 4;
  options.allow_narrow_references = std::getenv("HEAP_TESTS_WIDE") == nullptr;
  heap::initialize();
  heap::Mutator::current = &mutator;

  auto& owner = ClassOwner::create<ClassOwner>(/*can_unload=*/false);
  static constexpr uint32_t kNodeReferences[] = {8, 16};
  node_class = new_class(owner, Shape::Instance, Type::Void);
  node_class->instance_size = 32;
  node_class->reference_offsets = kNodeReferences;
  bytes_class = new_class(owner, Shape::PrimitiveArray, Type::Byte);
  references_class = new_class(owner, Shape::ReferenceArray, Type::Reference);
}

void BareHeapTest::TearDown() {
  for (Object** root : roots_) delete_strong_root(root);
  collect_all();
  EXPECT_EQ(heap::usage().used, 0U);
}

Object& BareHeapTest::new_node(jlong number) {
  Object& node = *allocate(*node_class, node_class->instance_size);
  node.at<jlong>(24) = number;
  return node;
}

Array* BareHeapTest::new_bytes(jint length) { return new_array(*bytes_class, length); }
Array* BareHeapTest::new_references(jint length) { return new_array(*references_class, length); }

void BareHeapTest::collect_young() {
  for (const int64_t before = count(heap::Extent::Young); count(heap::Extent::Young) == before;)
    new_bytes(1000);
}

}  // namespace tamp
