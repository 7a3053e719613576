#include "runtime/inspect/places.h"

#include <fmt/core.h>

#include "runtime/inspect/inspect_tuning.h"
#include "runtime/meta/class.h"
#include "runtime/meta/class_loader.h"
#include "runtime/meta/method.h"

namespace tamp::inspect {
namespace {

constexpr const char* kOthers = "[others]";

// The class that the JDK spins for a lambda has no source either.
MethodRecord describe(const Method& method, const std::string& name) {
  const Class& holder = *method.holder;
  return {.name = name,
          .source_file = holder.source_file ? holder.source_file.c_str() : stable_name(holder),
          .first_line = method.has_code() ? method.line_at(0) : -1,
          .is_library = holder.loader->is_privileged || method.is_hidden};
}

}  // namespace

std::string stable_name(const Class& type) {
  std::string name = type.java_name();
  name.resize(std::min(name.find('/'), name.size()));
  return name;
}

std::string stable_name(const Method& method) {
  std::string name = stable_name(*method.holder);
  name.reserve(name.size() + 1 + method.name.text().size() + method.descriptor.text().size());
  name.append(".").append(method.name.text()).append(method.descriptor.text());
  return name;
}

std::string stable_type_name(const Class& type) {
  return type.is_array() ? stable_type_name(*type.component) + "[]" : stable_name(type);
}

std::string MethodRecord::source_position(int line) const {
  return line >= 0 ? fmt::format("{}:{}", source_file, line) : source_file;
}

MethodRecord& Places::record_of(const Method& method) {
  MethodRecord*& record = record_of_method_[&method];
  if (record != nullptr) return *record;
  const std::string name = stable_name(method);
  if (methods_.size() >= tuning::kMostMethods && !methods_.contains(name))
    return *(
        record =
            &methods_.try_emplace(kOthers, MethodRecord{.name = kOthers, .is_library = true}).first->second);
  const auto [entry, is_new] = methods_.try_emplace(name);
  record = &entry->second;
  if (is_new) *record = describe(method, name);
  if (record->method == nullptr) record->method = &method;
  return *record;
}

MethodRecord* Places::find_record(const Method& method) const {
  const auto found = record_of_method_.find(&method);
  return found != record_of_method_.end() ? found->second : nullptr;
}

const Place& Places::frame(Place::Kind kind, const Method& method, int bci, bool is_optimized,
                           const Remark* remark) {
  MethodRecord& record = record_of(method);
  Key key = {&record, nullptr, bci, kind, is_optimized};
  const bool is_full = frames_.size() >= tuning::kMostPlaces;
  if (remark != nullptr && explanations_.size() < tuning::kMostLabels) {
    const int line = method.line_at(remark->position->bci);
    key.explanation = &*explanations_.insert({remark->kind, line, remark->text, remark->advice}).first;
  }
  if (const auto known = frames_.find(key); known != frames_.end()) return known->second;
  if (is_full) key = {&record, nullptr, Place::kUnknownBci, kind, is_optimized};
  const int line = key.bci != Place::kUnknownBci && method.has_code() ? method.line_at(key.bci) : -1;
  return frames_.try_emplace(key, Place{kind, is_optimized, key.bci, line, &record, key.explanation})
      .first->second;
}

const Place& Places::labelled(Place::Kind kind, std::string_view label) {
  std::pair<Place::Kind, std::string> key = {kind, std::string(label)};
  if (labelled_.size() >= tuning::kMostLabels && !labelled_.contains(key)) key.second = kOthers;
  auto& [known, place] = *labelled_.try_emplace(std::move(key), Place{kind}).first;
  place.label = known.second;
  return place;
}

void Places::forget_unloaded_methods() {
  std::erase_if(record_of_method_, [](const auto& entry) {
    const auto [method, record] = entry;
    if (!ClassOwner::is_dead(method)) return false;
    if (record->method == method) record->method = nullptr;
    return true;
  });
}

}  // namespace tamp::inspect
