#include "runtime/vm/linking/redefinition/annotation_constants.h"

#include <algorithm>
#include <map>

#include "runtime/classfile/annotations.h"
#include "runtime/meta/attributes.h"
#include "runtime/meta/class.h"
#include "runtime/meta/class_owner.h"
#include "runtime/meta/constant_pool.h"
#include "runtime/meta/field.h"
#include "runtime/meta/method.h"

namespace tamp {
namespace {

// Annotations name only constants that name no others.
bool is_leaf(const ConstantPool& pool, int index) {
  return index < pool.size() && pool.tag(index) >= Tag::Utf8 && pool.tag(index) <= Tag::Double;
}

class GrowingPool {
 public:
  explicit GrowingPool(const ConstantPool& pool) : earlier_size_(pool.size()) {
    for (int index = 0; index < pool.size(); index++) {
      entries_.push_back(pool.entry(index));
      if (is_leaf(pool, index)) indices_.try_emplace(entries_.back(), index);
    }
  }

  // 0 if the pool is full, which makes the annotation malformed.
  int index_of(std::string_view entry) {
    if (const auto known = indices_.find(entry); known != indices_.end()) return known->second;
    if (entries_.size() == UINT16_MAX) return 0;
    entries_.push_back(entry);
    return indices_[entry] = static_cast<int>(entries_.size()) - 1;
  }

  bool has_grown() const { return std::ssize(entries_) > earlier_size_; }

  const ConstantPool* copy_to(MetadataArena& arena) const {
    std::string bytes(1, '\0');  // no entry may lie at offset 0
    const std::span offsets = arena.create_array<uint32_t>(entries_.size());
    for (size_t i = 0; i < entries_.size(); i++) {
      if (!entries_[i].empty()) offsets[i] = bytes.size();
      bytes += entries_[i];
    }
    const std::span file = arena.create_array<uint8_t>(bytes.size());
    std::ranges::copy(bytes, file.begin());
    return arena.create<ConstantPool>(ConstantTable(file.data(), offsets),
                                      arena.create_array<std::atomic<uint32_t>>(offsets.size()).data());
  }

 private:
  const int earlier_size_;
  std::vector<std::string_view> entries_;
  std::map<std::string_view, int> indices_;
};

}  // namespace

void share_annotation_constants(Class& type, const Class& version) {
  const ConstantPool& own = *version.constants;
  std::optional<GrowingPool> shared;
  const auto renumber = [&](const uint8_t* place) {
    if (!shared)
      shared.emplace(type.annotation_constants != nullptr ? *type.annotation_constants : *type.constants);
    const int index = is_leaf(own, read_u2(place)) ? shared->index_of(own.entry(read_u2(place))) : 0;
    const uint8_t bytes[] = {static_cast<uint8_t>(index >> 8), static_cast<uint8_t>(index)};
    std::ranges::copy(bytes, const_cast<uint8_t*>(place));  // the file is the version's own copy
  };
  const auto rewrite = [&](const AttributeTable& attributes) {
    for (const Attribute attribute : attributes)
      for_each_annotation_constant(own.text(attribute.name_index), attribute.body, renumber);
  };
  rewrite(version.attributes);
  for (const Field& field : version.fields) rewrite(field.attributes);
  for (const Method& method : version.methods) rewrite(method.attributes);
  for (const RecordComponent& component : record_components(version).value_or(std::vector<RecordComponent>()))
    rewrite(component.attributes);
  if (shared && shared->has_grown()) type.annotation_constants = shared->copy_to(type.owner->metadata);
}

}  // namespace tamp
