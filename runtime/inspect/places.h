// The frames of sampled stacks in words, so that a profile outlasts the classes and the code that it is
// about. Invariant: equal places are one object, which lives as long as its Places.
#pragma once

#include <compare>
#include <map>
#include <set>
#include <string>
#include <unordered_map>

#include <optional>
#include "runtime/inspect/compilation_report.h"

namespace tamp {
struct Class;
}

namespace tamp::inspect {

// Without the address that a hidden class carries, so that runs can be compared.
std::string stable_name(const Class& type);
std::string stable_name(const Method& method);
std::string stable_type_name(const Class& type);  // "int[]"

// Methods of one name, such as a class's in two loaders, share this.
struct MethodRecord {
  std::string name;  // with its descriptor
  std::string source_file;
  int first_line = -1;
  bool is_library = false;         // the JDK's, which the user cannot change
  std::optional<bool> has_loop;    // known for the methods in compiled code that has been sampled
  const Method* method = nullptr;  // null once it has been unloaded

  int64_t own_nanos = 0, recompiling_nanos = 0;
  int discards = 0;
  std::string last_discard;

  std::string_view brief_name() const { return std::string_view(name).substr(0, name.rfind('(')); }
  std::string source_position(int line) const;  // "Shape.java:12"
};

// A Remark, without its pointers.
struct Explanation {
  Remark::Kind kind;
  int line;
  std::string text, advice;

  auto operator<=>(const Explanation&) const = default;  // NOLINT(modernize-use-nullptr): Clang 14 errs
};

struct Place {
  enum class Kind : uint8_t {
    // These have a method.
    Interpreted,
    Compiled,
    Inlined,
    Native,
    Holding,  // ends a stack, and says where the holder of its lock is
    // These have a label.
    Thread,  // begins each stack
    Compiling,
    Collecting,
    Omitted,
    Allocated,  // a type
    Wait,       // how the thread waits
    Lock,       // the type of what it waits for
    Holder,     // a thread
  };
  static constexpr int kUnknownBci = -1;

  Kind kind;
  bool is_optimized = false;
  int bci = kUnknownBci;
  int line = -1;
  MethodRecord* method = nullptr;
  const Explanation* explanation = nullptr;
  std::string_view label;

  bool is_frame() const { return kind <= Kind::Native; }
  bool is_in_program() const { return is_frame() && !method->is_library; }
  std::string source_position() const { return method->source_position(line); }
};

// When it holds too much, it answers with places that say less.
class Places {
 public:
  MethodRecord& record_of(const Method& method);
  MethodRecord* find_record(const Method& method) const;  // null if it has none yet
  const Place& frame(Place::Kind kind, const Method& method, int bci = Place::kUnknownBci,
                     bool is_optimized = false, const Remark* remark = nullptr);
  const Place& labelled(Place::Kind kind, std::string_view label);

  const std::unordered_map<std::string, MethodRecord>& methods() const { return methods_; }
  // For a collection that has marked the classes that live.
  void forget_unloaded_methods();

 private:
  struct Key {
    const MethodRecord* method;
    const Explanation* explanation;
    int bci;
    Place::Kind kind;
    bool is_optimized;

    bool operator==(const Key&) const = default;
  };
  struct HashOfKey {
    size_t operator()(const Key& key) const { return std::hash<const void*>()(key.method) * 31 + key.bci; }
  };

  std::unordered_map<std::string, MethodRecord> methods_;
  std::unordered_map<const Method*, MethodRecord*> record_of_method_;
  std::set<Explanation> explanations_;
  std::unordered_map<Key, Place, HashOfKey> frames_;
  std::map<std::pair<Place::Kind, std::string>, Place> labelled_;
};

}  // namespace tamp::inspect
