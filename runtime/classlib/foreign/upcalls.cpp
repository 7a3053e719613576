// Calls from C to a method handle, through java.lang.foreign. Each function pointer is a closure of libffi
// that takes the registers and the words of the stack that the handle does.
#include <ffi.h>
#include <jni.h>

#include <cstring>
#include <memory>
#include <mutex>
#include <unordered_map>

#include <algorithm>
#include "runtime/base/check.h"
#include "runtime/classlib/binding.h"
#include "runtime/classlib/foreign/storage.h"
#include "runtime/classlib/known.h"
#include "runtime/classlib/lang/stack_trace.h"
#include "runtime/jni/environment.h"
#include "runtime/vm/execution/slot_stack.h"

namespace tamp {
namespace {

using namespace foreign;

constexpr KnownField<Object*> kHandleType = {known::kMethodHandle, "type"};
constexpr KnownClass kRegisters = {"jdk/internal/foreign/abi/UpcallLinker$CallRegs"};
constexpr KnownField<Array*> kArgumentStorages = {kRegisters, "argRegs"},
                             kResultStorages = {kRegisters, "retRegs"};

// A thread that C has started stays attached until it ends.
Thread& attached_thread() {
  void* env = nullptr;
  if (Thread::current_or_null == nullptr && java_vm->AttachCurrentThreadAsDaemon(&env, nullptr) != JNI_OK)
    fatal("a thread could not be attached for an upcall");
  return Thread::current();
}

class Upcall {
 public:
  Upcall(Object& handle, Object& registers)
      : handle_(new_strong_root(&handle)),
        signature_(*kHandleType(handle), *kArgumentStorages(registers), *kResultStorages(registers)),
        closure_(static_cast<ffi_closure*>(ffi_closure_alloc(sizeof(ffi_closure), &function_))) {
    if (closure_ == nullptr) return;
    // libffi reaches the stack only when all registers are taken.
    for (int word = kFirstInteger; word < kFirstOnStack + signature_.stack_words; word++) {
      if (signature_.stack_words == 0 && std::ranges::count(signature_.moves, word, &Move::word) == 0)
        continue;
      parameter_of_word_[word] = parameters_.size();
      parameters_.push_back(type_of_word(word >= kFirstVector && word < kFirstOnStack));
    }
    for (const int i : {0, 1}) result_members_[i] = type_of_word(signature_.results.is_vector[i]);
    ffi_type* result = signature_.results.count > 1 ? &result_ : result_members_[0];
    CHECK(ffi_prep_cif(&interface_, FFI_DEFAULT_ABI, parameters_.size(), result, parameters_.data()) ==
          FFI_OK);
    CHECK(ffi_prep_closure_loc(closure_, &interface_, receive, this, function_) == FFI_OK);
  }
  ~Upcall() {
    if (closure_ != nullptr) ffi_closure_free(closure_);
    delete_strong_root(handle_);
  }

  jlong function() const { return closure_ != nullptr ? reinterpret_cast<jlong>(function_) : 0; }

 private:
  static ffi_type* type_of_word(bool is_vector) { return is_vector ? &ffi_type_double : &ffi_type_uint64; }

  static void receive(ffi_cif* /*interface*/, void* results, void** words, void* self) {
    static_cast<const Upcall*>(self)->run(static_cast<uint64_t*>(results), words);
  }

  // The handle catches all that its target throws, since C could do nothing with it.
  void run(uint64_t* results, void* const* words) const {
    Thread& thread = attached_thread();
    const InsideJava inside(thread);
    const Boundary boundary(thread, first_free_slot(thread));  // so that no collection scans the frames of C
    uint64_t buffer[4] = {};
    Slot arguments[kMaxArgumentSlots];
    Slot* next = arguments;
    *next++ = Slot::of(*handle_);
    for (const auto [type, word] : signature_.moves) {
      next[0] = word == kReturnBuffer
                    ? Slot::of(reinterpret_cast<jlong>(buffer))
                    : as_java_value(type, *static_cast<uint64_t*>(words[parameter_of_word_[word]]));
      next += slot_count(type);
    }
    const Result<Slot> result = invoke(thread, target_of_handle(**handle_), arguments);
    if (!result.ok()) fatal("an upcall has thrown " + describe_throwable(*thread.take_exception()));
    const Results& wanted = signature_.results;
    results[0] = wanted.count > 1 ? buffer[0] : result.value().bits;
    if (wanted.count > 1) results[1] = buffer[wanted.offset_of(1) / sizeof(uint64_t)];
  }

  Object** const handle_;
  const Signature signature_;
  void* function_ = nullptr;
  ffi_closure* const closure_;
  std::vector<ffi_type*> parameters_;
  uint16_t parameter_of_word_[kWordCount] = {};
  ffi_type* result_members_[3] = {};
  ffi_type result_ = {.type = FFI_TYPE_STRUCT, .elements = result_members_};
  ffi_cif interface_ = {};
};

struct Upcalls {
  std::mutex lock;
  std::unordered_map<jlong, std::unique_ptr<Upcall>> by_function;
};

Upcalls& upcalls() {
  static auto& all = *new Upcalls();
  return all;
}

jlong make(Thread& /*thread*/, Object& handle, Object* /*abi*/, Object& registers, bool /*has_return_buffer*/,
           jlong /*buffer_bytes*/) {
  auto upcall = std::make_unique<Upcall>(handle, registers);
  const jlong function = upcall->function();
  const std::lock_guard guard(upcalls().lock);
  if (function != 0) upcalls().by_function[function] = std::move(upcall);
  return function;
}

bool discard(Thread& /*thread*/, jlong function) {
  const std::lock_guard guard(upcalls().lock);
  return upcalls().by_function.erase(function) != 0;
}

constexpr Binding kTable[] = {
    in_class("jdk/internal/foreign/abi/UpcallLinker").since(21),
    bind_register_natives(),
    bind_static<"makeUpcallStub",
                "(Ljava/lang/invoke/MethodHandle;Ljdk/internal/foreign/abi/ABIDescriptor;"
                "Ljdk/internal/foreign/abi/UpcallLinker$CallRegs;ZJ)J",
                make>(),
    in_class("jdk/internal/foreign/abi/UpcallStubs").since(21),
    bind_register_natives(),
    bind_static<"freeUpcallStub0", "(J)Z", discard>(),
};

}  // namespace

extern constexpr Bindings kUpcallBindings = kTable;

}  // namespace tamp
