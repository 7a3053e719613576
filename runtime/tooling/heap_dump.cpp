#include "runtime/tooling/heap_dump.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <mutex>
#include <unordered_map>
#include <unordered_set>

#include "runtime/base/options.h"
#include "runtime/base/system/machine.h"
#include "runtime/classlib/management/flags.h"
#include "runtime/heap/heap.h"
#include "runtime/meta/class_loader.h"
#include "runtime/meta/field.h"
#include "runtime/meta/loaded_classes.h"
#include "runtime/meta/object_shape.h"
#include "runtime/tooling/heap_roots.h"
#include "runtime/tooling/hprof_writer.h"
#include "runtime/tooling/jvmti/frames.h"
#include "runtime/vm/linking/loading.h"
#include "runtime/vm/threads/safepoints.h"

namespace tamp {
namespace {

using Record = HprofWriter::Record;
constexpr size_t kId = HprofWriter::kIdBytes;

enum : uint8_t {
  kJniGlobalRoot = 0x01,
  kJniLocalRoot,
  kJavaFrameRoot,
  kStickyClassRoot = 0x05,
  kMonitorRoot = 0x07,
  kThreadRoot,
  kClass = 0x20,
  kInstance,
  kObjectArray,
  kPrimitiveArray,
  kUnknownRoot = 0xff,
};

constexpr uint32_t kEmptyTrace = 1;  // the serial number of where every object was allocated

// 2 for a reference, and otherwise the operand of `newarray`.
uint8_t code_of(Type type) { return std::string_view("  L ZCFDBSIJ").find(static_cast<char>(type)); }
size_t bytes_of(Type type) { return type == Type::Reference ? kId : size_of(type); }

// An object's identifier is its address, and a name's is that of its symbol.
class HeapDumper {
 public:
  explicit HeapDumper(HprofWriter& out) : out_(out) {}

  void dump() {
    heap::for_each_object([&](Object& object) {
      if (!std::exchange(has_started_, true)) start();
      write_object(object);
    });
    for_each_heap_root([&](const HeapRoot& root) { write_root(root); });
  }

 private:
  // It runs once the collection has unloaded what it can.
  void start() {
    const auto add_with_arrays = [&](const Class* type) {
      for (; type != nullptr; type = type->array_class) load(*type);
    };
    for (const Type type : kPrimitiveTypes) add_with_arrays(primitive_class(type).array_class);
    for_each_class([&](const Class& type) { add_with_arrays(&type); });
    write_trace(kEmptyTrace, {});
    for_each_heap_root([&](const HeapRoot& root) {
      if (root.kind != HeapRoot::Kind::Thread) return;
      const uint32_t serial = threads_[root.thread] = kEmptyTrace + 1 + threads_.size();
      write_trace(serial, jvmti::frames_of(*root.thread));
    });
    for (const Class* type : classes_) write_class(*type);
  }

  void declare(Symbol name) {
    if (!name || !names_.insert(name.entry()).second) return;
    out_.begin(Record::Text, kId + name.text().size());
    out_.id(name.entry());
    out_.raw(name.text());
  }

  void load(const Class& type) {
    declare(type.name);
    for (const Field& field : type.fields) declare(field.name);
    classes_.push_back(&type);
    out_.begin(Record::LoadClass, 2 * (4 + kId));
    out_.u4(serials_[&type] = classes_.size());
    out_.id(type.mirror);
    out_.u4(kEmptyTrace);
    out_.id(type.name.entry());
  }

  // A thread and its trace have the same serial number.
  void write_trace(uint32_t serial, const std::vector<Activation>& frames) {
    constexpr int kNativeLine = -3;
    for (const Activation& frame : frames) {
      const Method& method = *frame.method;
      const Symbol names[] = {method.name, method.descriptor, method.version().source_file};
      for (const Symbol name : names) declare(name);
      out_.begin(Record::Frame, 4 * kId + 8);
      out_.number(++frame_count_, kId);
      for (const Symbol name : names) out_.id(name.entry());
      out_.u4(serials_[method.holder]);
      out_.u4(frame.tier == Tier::Native ? kNativeLine : method.line_at(frame.bci));
    }
    out_.begin(Record::Trace, 12 + frames.size() * kId);
    out_.u4(serial);
    out_.u4(serial != kEmptyTrace ? serial : 0);
    out_.u4(frames.size());
    for (size_t left = frames.size(); left > 0; left--) out_.number(frame_count_ + 1 - left, kId);
  }

  void write_value(Type type, Object& holder, size_t offset) {
    out_.number(Slot::load(type, holder, offset).bits, bytes_of(type));
  }

  static std::vector<const Field*> fields_of(const Class& type, bool are_static) {
    std::vector<const Field*> found;
    for (const Field& field : type.fields)
      if (field.flags.is_static() == are_static && !field.is_injected) found.push_back(&field);
    return found;
  }

  void write_class(const Class& type) {
    const std::vector<const Field*> statics = fields_of(type, true), others = fields_of(type, false);
    size_t bytes = 7 * kId + 14 + (statics.size() + others.size()) * (kId + 1);
    for (const Field* field : statics) bytes += bytes_of(field->type);
    out_.begin_in_heap(kClass, bytes);
    out_.id(type.mirror);
    out_.u4(kEmptyTrace);
    Object* const kReserved = nullptr;
    for (const Object* related : {type.super != nullptr ? type.super->mirror : nullptr, type.loader->object,
                                  type.signers, type.protection_domain, kReserved, kReserved})
      out_.id(related);
    out_.u4(type.instance_size);
    out_.u2(0);  // constants
    for (const std::vector<const Field*>& fields : {statics, others}) {
      out_.u2(fields.size());
      for (const Field* field : fields) {
        out_.id(field->name.entry());
        out_.u1(code_of(field->type));
        if (field->flags.is_static()) write_value(field->type, *type.mirror, field->offset);
      }
    }
  }

  struct Layout {
    std::vector<const Field*> fields;  // the class's own come first
    size_t bytes = 0;
  };

  const Layout& layout_of(const Class& type) {
    const auto [entry, is_new] = layouts_.try_emplace(&type);
    for (const Class* holder = &type; is_new && holder != nullptr; holder = holder->super) {
      for (const Field* field : fields_of(*holder, false)) {
        entry->second.fields.push_back(field);
        entry->second.bytes += bytes_of(field->type);
      }
    }
    return entry->second;
  }

  void write_object(Object& object) {
    const Class& type = object.type();
    if (type.is_array()) return write_array(object.as_array());
    if (type.shape == Shape::Mirror && serials_.contains(class_behind(object))) return;
    const Layout& layout = layout_of(type);
    out_.begin_in_heap(kInstance, 2 * kId + 8 + layout.bytes);
    out_.id(&object);
    out_.u4(kEmptyTrace);
    out_.id(type.mirror);
    out_.u4(layout.bytes);
    for (const Field* field : layout.fields) write_value(field->type, object, field->offset);
  }

  // The format cuts an array off at 4 GB.
  void write_array(Array& array) {
    const Type type = array.type().element_type;
    const size_t header = kId + 8 + (type == Type::Reference ? kId : 1);
    const size_t length = std::min<size_t>(array.length, (UINT32_MAX - 1 - header) / bytes_of(type));
    out_.begin_in_heap(type == Type::Reference ? kObjectArray : kPrimitiveArray,
                       header + length * bytes_of(type));
    out_.id(&array);
    out_.u4(kEmptyTrace);
    out_.u4(length);
    if (type == Type::Reference)
      out_.id(array.type().mirror);
    else
      out_.u1(code_of(type));
    if (bytes_of(type) == 1) {
      constexpr size_t kPiece = size_t{1} << 16;
      for (size_t done = 0; done < length; done += kPiece)
        out_.raw({array.data<char>() + done, std::min(kPiece, length - done)});
    } else {
      for (size_t i = 0; i < length; i++)
        write_value(type, array, layout::kArrayElements + i * size_of(type));
    }
  }

  void write_root(const HeapRoot& root) {
    constexpr uint8_t kTags[] = {kThreadRoot,      kJavaFrameRoot, kJniLocalRoot, kMonitorRoot,
                                 kStickyClassRoot, kJniGlobalRoot, kUnknownRoot};
    const bool is_global = root.kind == HeapRoot::Kind::JniGlobal;
    out_.begin_in_heap(kTags[static_cast<int>(root.kind)], kId + (is_global                ? kId
                                                                  : root.thread != nullptr ? 8
                                                                                           : 0));
    out_.id(&root.object);
    if (is_global) out_.id(&root.object);  // stands for the reference itself
    if (root.thread == nullptr) return;
    out_.u4(threads_[root.thread]);
    out_.u4(root.kind == HeapRoot::Kind::Thread ? threads_[root.thread] : root.depth);
  }

  HprofWriter& out_;
  bool has_started_ = false;
  uint64_t frame_count_ = 0;
  std::vector<const Class*> classes_;
  std::unordered_set<const void*> names_;
  std::unordered_map<const Class*, uint32_t> serials_;
  std::unordered_map<const Class*, Layout> layouts_;
  std::unordered_map<const Thread*, uint32_t> threads_;
};

std::string path_for_full_heap() {
  const std::string given = with_process_id(heap_dump_path());
  std::string name =
      fmt::format("java_pid{}.hprof{}", getpid(), options.tools.heap_dump_compression != 0 ? ".gz" : "");
  struct stat status = {};
  if (given.empty()) return name;
  return stat(given.c_str(), &status) == 0 && S_ISDIR(status.st_mode) ? given + '/' + name : given;
}

}  // namespace

HeapDumpOutcome dump_heap(Thread& thread, const HeapDumpRequest& request) {
  const int64_t start = monotonic_nanos();
  const std::string heading = fmt::format("Dumping heap to {} ...\n", request.path);
  if (request.overwrites) unlink(request.path.c_str());
  const int file = open(request.path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (file < 0) {
    const std::string error = std::strerror(errno);
    return {error, fmt::format("{}Unable to create {}: {}\n", heading, request.path, error)};
  }
  HprofWriter out(file, request.compression);
  {
    const Safepoint safepoint(thread);
    HeapDumper(out).dump();
  }
  const int error = out.finish();
  close(file);
  if (error != 0)
    return {std::strerror(error),
            fmt::format("{}Dump file is incomplete: {}\n", heading, std::strerror(error))};
  return {.report = fmt::format("{}Heap dump file created [{} bytes in {:.3f} secs]\n", heading,
                                out.bytes_written(),
                                static_cast<double>(monotonic_nanos() - start) / kNanosPerSecond)};
}

void dump_full_heap_if_wanted(Thread& thread, std::string_view message) {
  static std::mutex lock;
  static bool has_dumped = false;
  if (!dumps_heap_when_full()) return;
  // Another thread that finds the heap full must not go on to end the process meanwhile.
  std::unique_lock guard(lock, std::defer_lock);
  {
    const OutsideJava outside(thread);
    guard.lock();
  }
  if (std::exchange(has_dumped, true)) return;
  const HeapDumpRequest request = {.path = path_for_full_heap(),
                                   .compression = options.tools.heap_dump_compression};
  fmt::print("java.lang.OutOfMemoryError: {}\n{}", message, dump_heap(thread, request).report);
  std::fflush(stdout);
}

}  // namespace tamp
