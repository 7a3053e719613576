#include "runtime/classfile/annotations.h"

#include "runtime/classfile/byte_reader.h"

namespace tamp {
namespace {

class AnnotationReader {
 public:
  AnnotationReader(Bytes body, const std::function<void(const uint8_t*)>& visit)
      : bytes(body), visit_(visit) {}

  template <typename Read>
  void repeat(int count, Read read) {
    for (; count > 0 && !bytes.ran_out(); count--) read();
  }

  void annotations() {
    repeat(bytes.u2(), [&] { annotation(); });
  }

  // Gives the index of its descriptor.
  int annotation() {
    const int type = constant();
    repeat(bytes.u2(), [&] {
      constant();  // the element's name
      value();
    });
    return type;
  }

  void value() {
    constexpr int kDeepestNesting = 256;
    if (++depth_ > kDeepestNesting) bytes.take(SIZE_MAX);
    switch (bytes.u1()) {
      case '@': annotation(); break;
      case '[': repeat(bytes.u2(), [&] { value(); }); break;
      case 'e': constant(); [[fallthrough]];
      default: constant();
    }
    depth_--;
  }

  // Of a class or a member. Those in code have other targets.
  void type_annotation() {
    constexpr uint8_t kLastTypeParameter = 0x01, kField = 0x13, kReceiver = 0x15, kFormalParameter = 0x16;
    const uint8_t target = bytes.u1();
    if (target < kField || target > kReceiver)
      bytes.take(target <= kLastTypeParameter || target == kFormalParameter ? 1 : 2);
    bytes.take(size_t{2} * bytes.u1());  // the path into the type
    annotation();
  }

  ByteReader bytes;

 private:
  int constant() {
    const Bytes index = bytes.take(2);
    if (index.empty()) return 0;
    if (visit_) visit_(index.data());
    return read_u2(index.data());
  }

  const std::function<void(const uint8_t*)>& visit_;
  int depth_ = 0;
};

}  // namespace

void for_each_annotation_constant(std::string_view attribute_name, Bytes body,
                                  const std::function<void(const uint8_t*)>& visit) {
  AnnotationReader reader(body, visit);
  if (attribute_name == "RuntimeVisibleAnnotations") reader.annotations();
  if (attribute_name == "AnnotationDefault") reader.value();
  if (attribute_name == "RuntimeVisibleParameterAnnotations")
    reader.repeat(reader.bytes.u1(), [&] { reader.annotations(); });
  if (attribute_name == "RuntimeVisibleTypeAnnotations")
    reader.repeat(reader.bytes.u2(), [&] { reader.type_annotation(); });
}

void for_each_annotation_type(Bytes body, const std::function<void(int)>& visit) {
  const std::function<void(const uint8_t*)> ignore;
  AnnotationReader reader(body, ignore);
  reader.repeat(reader.bytes.u2(), [&] { visit(reader.annotation()); });
}

}  // namespace tamp
