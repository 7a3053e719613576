#include "jit/optimizer/builder/vector_api.h"

#include <cmath>
#include "jit/optimizer/builder/checks.h"
#include "jit/optimizer/builder/exceptions.h"
#include "jit/optimizer/vector/instruction_set.h"
#include "jit/optimizer/vector/lane_arithmetic.h"
#include "runtime/base/java_version.h"
#include "runtime/vm/class_library.h"
#include "runtime/vm/linking/loading.h"

namespace tamp::jit::optimizer {
namespace {

using enum Opcode;

// VectorSupport's numbers for operations, from VECTOR_OP_ABS on.
constexpr Opcode kOperations[] = {
    Abs, Negate, SquareRoot, Constant,         Add,       Subtract,   Multiply,          Divide, Min, Max,
    And, Or,     Xor,        FusedMultiplyAdd, ShiftLeft, ShiftRight, ShiftRightUnsigned};
// Java 17 has no kZeroExtend, and none after kLastTrue.
enum Number : uint8_t {
  kCast = 17,
  kZeroExtend,
  kReinterpret,
  kTrueCount,
  kFirstTrue,
  kLastTrue,
  kToLong,
  kRotateLeft,
  kRotateRight
};
// Its tests are BT_eq and so on.
enum TestNumber : uint8_t {
  kEq = 0,
  kGt = 1,
  kOverflow = 2,
  kLt = 3,
  kNe = 4,
  kLe = 5,
  kGe = 7,
  kUnsigned = 16
};

const Field* payload_of(const Class& type) {
  const Class* root = &type;
  while (root->super != nullptr && root->super->super != nullptr) root = root->super;
  return root->find_field(Symbol::intern("payload"));
}

bool extends(const Class& type, std::string_view name) {
  return type.name.text() == name || (type.super != nullptr && extends(*type.super, name));
}

// The bits of the lane that a reduction passes over.
int64_t identity_of(Opcode op, LaneType lane) {
  if (is_floating(lane)) {
    const double value = op == Add ? -0.0 : op == Multiply ? 1 : op == Min ? INFINITY : -INFINITY;
    return lane == LaneType::F32 ? std::bit_cast<int32_t>(static_cast<float>(value))
                                 : std::bit_cast<int64_t>(value);
  }
  const int64_t most = INT64_MAX >> (INT64_WIDTH - lane_bits(lane));
  return op == Min ? most : op == Max ? ~most : op == And ? -1 : op == Multiply ? 1 : 0;
}

// A class of vectors or of masks. A mask's box holds a vector of booleans.
struct Species {
  const Layout* layout;
  VectorType type;  // of a mask, that of the vectors that it is for

  bool is_mask() const { return layout->payload_class->element_type == Type::Boolean; }
};

// One call. If it finds that it cannot go through, nothing uses the nodes that it has written.
class Operation {
 public:
  Operation(Parser& p, std::span<Node* const> arguments)
      : p_(p), arguments_(arguments.begin(), arguments.end()), code_(p.writer()) {}

  Node* build(std::string_view name) {
    struct Handler {
      std::string_view name;
      Node* (Operation::*build)();
      // A letter for each of the first arguments of Java 25. A dot is one that 17 has too.
      std::string_view newer_arguments;
    };
    static constexpr Handler kHandlers[] = {
        {"broadcastCoerced", &Operation::broadcast},
        {"fromBitsCoerced", &Operation::broadcast},
        {"indexPartiallyInUpperRange", &Operation::first_lanes},
        {"indexVector", &Operation::add_indices},
        {"reductionCoerced", &Operation::reduce, "..C...M"},
        {"extract", &Operation::extract},
        {"insert", &Operation::insert},
        {"unaryOp", &Operation::arithmetic, "..C...M"},
        {"binaryOp", &Operation::arithmetic, "..C....M"},
        {"ternaryOp", &Operation::arithmetic, "..C.....M"},
        {"broadcastInt", &Operation::shift, "..C....M"},
        {"load", &Operation::load, ".....S"},
        {"loadMasked", &Operation::load, ".C....SM"},
        {"store", &Operation::store, ".....S"},
        {"storeMasked", &Operation::store, ".C....S.M"},
        {"test", &Operation::test_mask},
        {"compare", &Operation::compare, ".......M"},
        {"blend", &Operation::blend},
        {"convert", &Operation::convert},
        {"maskReductionCoerced", &Operation::reduce_mask},
    };
    if (name == "maybeRebox") return arguments_.front();
    const Handler& handler = *std::ranges::find(kHandlers, name, &Handler::name);
    if (java_version >= 21) take_newer_arguments(handler.newer_arguments);
    Node* result = (this->*handler.build)();
    return is_possible_ ? result : nullptr;
  }

 private:
  // --- Arguments ---

  // M is a mask or null, and C its class. S, which 21 lacks, says whether the memory is a segment.
  void take_newer_arguments(std::string_view letters) {
    auto next = arguments_.begin();
    for (const char letter : letters) {
      if (letter == 'S' && java_version < 25) continue;
      if (letter == 'C') mask_class_ = *next;
      if (letter == 'M' && !(*next)->is_zero()) mask_box_ = *next;
      next = letter == '.' ? next + 1 : arguments_.erase(next);
    }
  }

  int operation_number() const { return number(0) + (java_version == 17 && number(0) > kCast ? 1 : 0); }

  int number(int index) const {
    return arguments_[index]->is_constant() ? static_cast<int>(arguments_[index]->integer()) : -1;
  }

  Opcode operation() {
    is_possible_ &= static_cast<size_t>(number(0)) < std::size(kOperations);
    return is_possible_ ? kOperations[number(0)] : Add;
  }

  static Class* class_in(const Node& mirror) {
    return mirror.is_constant() && mirror.facts.type == library_layout.class_class
               ? &class_of_mirror(mirror.object())
               : nullptr;
  }

  // From the arguments that give its class, the type of its lanes, and then their number.
  std::optional<Species> species_at(int class_index, int lane_index) {
    return species_of(*arguments_[class_index], lane_index);
  }
  std::optional<Species> species_of(const Node& mirror, int lane_index) {
    Class* type = class_in(mirror);
    const Class* element = class_in(*arguments_[lane_index]);
    const int count = number(lane_index + 1);
    if (type == nullptr || !type->is_initialized() || element == nullptr || !element->is_primitive() ||
        count <= 0)
      return std::nullopt;
    const VectorType vector{lane_for(element->type), static_cast<uint8_t>(count)};
    const bool is_mask = extends(*type, "jdk/incubator/vector/VectorMask");
    if (vector.bytes() > vector_bytes() || !has_no_subtypes(*type) ||
        !(is_mask || extends(*type, "jdk/incubator/vector/Vector")))
      return std::nullopt;
    const Field& payload = *payload_of(*type);
    const Layout::Member member{Type::Reference, payload.offset, &payload};
    const Layout layout{.type = type,
                        .members = copy_to_arena<Layout::Member>({&member, 1}),
                        .vector = is_mask ? vector.with(LaneType::I8) : vector,
                        .payload_class = &primitive_array_class(is_mask ? Type::Boolean : element->type)};
    p_.graph.uses_vector_api = true;
    return Species{p_.graph.shared_layout(layout), vector};
  }
  std::optional<Species> species_at(int class_index) { return species_at(class_index, class_index + 1); }

  // --- Boxes ---

  // The library has checked the class, but perhaps only by comparing species.
  Node* content(const Species& species, int index) { return unbox(species, arguments_[index]); }
  Node* unbox(const Species& species, Node* box) {
    Class& type = *species.layout->type;
    if (box->facts.exact_type() != &type || !box->facts.non_null) {
      if (p_.graph.has_failed(*p_.position())) return v_.give_up(species.type);
      box = guard_class(p_,
                        p_.refine(box, p_.guard({kNotEqual, box, p_.graph.null()}, ExitReason::WrongTypeHint),
                                  {.non_null = true}),
                        type, ExitReason::WrongTypeHint);
    }
    return code_.add({.op = UnboxVector,
                      .kind = Kind::Vector,
                      .vector = species.layout->vector,
                      .bits = bits_of(species.layout)},
                     {box});
  }

  Node* mask_of_booleans(const Species& species, Node* booleans) const {
    const VectorType type = species.layout->vector;
    return v_.compare(type, {kNotEqual, booleans, v_.constant(type, 0)});
  }
  Node* mask(const Species& species, int index) { return mask_of_booleans(species, content(species, index)); }

  // The mask under which the whole operation runs; null if there is none.
  Node* chosen_lanes(int lane_index) {
    if (mask_box_ == nullptr) return nullptr;
    const std::optional<Species> species = species_of(*mask_class_, lane_index);
    is_possible_ &= species.has_value();
    return species ? mask_of_booleans(*species, unbox(*species, mask_box_)) : nullptr;
  }
  Node* in_chosen_lanes(VectorType type, Node* result, Node* otherwise) {
    Node* chosen = chosen_lanes(2);
    return chosen != nullptr ? v_.blend(type, chosen, result, otherwise) : result;
  }

  Node* box(const Species& species, Node* vector) {
    if (!is_possible_) return nullptr;
    return add_allocation(p_,
                          {.op = New,
                           .kind = Kind::Reference,
                           .bits = bits_of(species.layout),
                           .facts = Facts::exactly(*species.layout->type)},
                          {&vector, 1});
  }
  Node* box_mask(const Species& species, Node* mask) {
    const VectorType type = species.layout->vector;
    return box(species, v_.blend(type, mask, v_.constant(type, 1), v_.constant(type, 0)));
  }

  // A lane travels as a long, and a float as its bits.
  Node* from_long(LaneType lane, Node* bits) const {
    Node* value = code_.convert(lane_bytes(lane) == sizeof(jlong) ? Kind::Long : Kind::Int, bits);
    return is_floating(lane) ? code_.add({.op = RawBits, .kind = scalar_kind(lane)}, {value}) : value;
  }
  Node* to_long(Node* value) const {
    if (value->is_floating())
      value =
          code_.add({.op = RawBits, .kind = value->kind == Kind::Float ? Kind::Int : Kind::Long}, {value});
    return code_.convert(Kind::Long, value);
  }
  Node* all_lanes(const Species& species) const {
    return code_.number(static_cast<int64_t>(species.type.all_lanes()));
  }
  Node* spread(VectorType type, int index) const {
    return v_.broadcast(type, from_long(type.lane, arguments_[index]));
  }

  // --- The operations. The comment on each names its first arguments ---

  // class, lane, count, bits, and from Java 21 whether a mask gets one of them for each lane
  Node* broadcast() {
    const std::optional<Species> species = species_at(0);
    if (!species) return nullptr;
    if (!species->is_mask()) return box(*species, spread(species->type, 3));
    if (java_version >= 21 && number(4) != 0)
      return number(4) == 1 ? box_mask(*species, code_.compute(And, arguments_[3], all_lanes(*species)))
                            : nullptr;
    return box_mask(*species, code_.select({kEqual, arguments_[3], code_.number(0)}, code_.number(0),
                                           all_lanes(*species)));
  }

  // class, lane, count, offset, limit. The two differ by less than the count.
  Node* first_lanes() {
    const std::optional<Species> species = species_at(0);
    if (!species) return nullptr;
    Node* count = code_.convert(Kind::Int, code_.compute(Subtract, arguments_[4], arguments_[3]));
    return box_mask(*species, code_.compute(Subtract, code_.compute(ShiftLeft, code_.number(1), count), 1));
  }

  // class, lane, count, vector, scale
  Node* add_indices() {
    const std::optional<Species> species = species_at(0);
    if (!species || is_floating(species->type.lane)) return nullptr;
    const VectorType type = species->type;
    Node* scale = v_.broadcast(type, code_.convert(Kind::Long, arguments_[4]));
    Node* indices = lanewise(v_, Multiply, type, v_.series(type, 1), scale);
    return box(*species, lanewise(v_, Add, type, content(*species, 3), indices));
  }

  // operation, class, lane, count, operands
  Node* arithmetic() {
    const std::optional<Species> species = species_at(1);
    const Opcode op = operation();
    if (!species || !is_possible_ ||
        (op == Divide && !is_floating(species->type.lane) && species->type.lane != LaneType::I32))
      return nullptr;
    if (species->is_mask()) {
      Node *first = mask(*species, 4), *second = mask(*species, 5);
      return box_mask(*species, code_.compute(op, first, second));
    }
    ArenaVector<Node*> operands;
    for (int i = 4; i + 1 < std::ssize(arguments_); i++) operands.push_back(content(*species, i));
    Node* result =
        op == FusedMultiplyAdd
            ? v_.native(op, species->type, {operands[0], operands[1], operands[2]})
            : lanewise(v_, op, species->type, operands[0], operands.size() > 1 ? operands[1] : nullptr);
    return box(*species, in_chosen_lanes(species->type, result, operands[0]));
  }

  // operation, class, lane, count, vector, count of the shift
  Node* shift() {
    const std::optional<Species> species = species_at(1);
    const bool rotates = operation_number() == kRotateLeft || operation_number() == kRotateRight;
    const Opcode op = rotates ? RotateLeft : operation();
    if (!species || !is_possible_ || (rotates && lane_bits(species->type.lane) < INT32_WIDTH)) return nullptr;
    Node* count = operation_number() == kRotateRight ? code_.compute(Subtract, p_.integer(0), arguments_[5])
                                                     : arguments_[5];
    count = code_.compute(And, count, lane_bits(species->type.lane) - 1);
    Node* vector = content(*species, 4);
    return box(*species,
               in_chosen_lanes(species->type, lanewise(v_, op, species->type, vector, count), vector));
  }

  // operation, class, lane, count, vector. Floating point keeps the order of the library's own loop.
  Node* reduce() {
    const std::optional<Species> species = species_at(1);
    const Opcode op = operation();
    if (!species || !is_possible_) return nullptr;
    const VectorType type = species->type;
    Node* vector = content(*species, 4);
    if (mask_box_ != nullptr)
      vector = in_chosen_lanes(type, vector, v_.constant(type, identity_of(op, type.lane)));
    if (!is_floating(type.lane) || (op != Add && op != Multiply))
      return to_long(reduce_lanes(v_, op, type, vector));
    Node* start = code_.convert(scalar_kind(type.lane), p_.integer(op == Add ? 0 : 1));
    return to_long(reduce_in_order(v_, op, type, start, vector));
  }

  // class, lane, count, vector, index
  Node* extract() {
    const std::optional<Species> species = species_at(0);
    if (!species) return nullptr;
    if (species->is_mask())
      return code_.compute(And, code_.compute(ShiftRight, mask(*species, 3), arguments_[4]), 1);
    return to_long(v_.lane(species->type, content(*species, 3),
                           code_.compute(And, arguments_[4], species->type.count - 1)));
  }

  // class, lane, count, vector, index, bits
  Node* insert() {
    const std::optional<Species> species = species_at(0);
    if (!species) return nullptr;
    Node* vector = content(*species, 3);
    Node* chosen = code_.compute(ShiftLeft, code_.number(1), arguments_[4]);
    return box(*species, v_.blend(species->type, chosen, spread(species->type, 5), vector));
  }

  // class, lane, count, base, offset
  Node* load() {
    const std::optional<Species> species = species_at(0);
    if (!species) return nullptr;
    return box(*species, v_.load(species->layout->vector,
                                 VectorPlace::at_offset(arguments_[3], arguments_[4]), chosen_lanes(1)));
  }

  // class, lane, count, base, offset, vector
  Node* store() {
    const std::optional<Species> species = species_at(0);
    Node* vector = species ? content(*species, 5) : nullptr;
    Node* chosen = chosen_lanes(1);
    if (!species || !is_possible_) return nullptr;
    return v_.store(species->layout->vector, VectorPlace::at_offset(arguments_[3], arguments_[4]), vector,
                    chosen);
  }

  // test, class, lane, count, mask, mask
  Node* test_mask() {
    const std::optional<Species> species = species_at(1);
    if (!species || (number(0) != kNe && number(0) != kOverflow)) return nullptr;
    Node *first = mask(*species, 4), *second = mask(*species, 5);
    Node* common = code_.compute(And, first, second);
    return p_.truth_of(number(0) == kNe ? Condition{kNotEqual, common, code_.number(0)}
                                        : Condition{kEqual, common, second});
  }

  // operation, class, lane, count, mask
  Node* reduce_mask() {
    const std::optional<Species> species = species_at(1);
    const int which = operation_number();
    if (!species || which < kTrueCount || which > kToLong) return nullptr;
    if (which == kToLong) return mask(*species, 4);
    const Opcode op = which == kTrueCount ? BitCount : which == kFirstTrue ? TrailingZeros : LeadingZeros;
    Node* count = code_.add({.op = op, .kind = Kind::Int}, {mask(*species, 4)});
    count = op == LeadingZeros ? code_.compute(Subtract, p_.integer(INT64_WIDTH - 1), count)
                               : code_.compute(Min, count, species->type.count);
    return java_version == 17 ? count : to_long(count);
  }

  // test, class, class of the mask, lane, count, left, right
  Node* compare() {
    const std::optional<Species> species = species_at(1, 3), result = species_at(2, 3);
    if (!species || !result || number(0) < 0) return nullptr;
    const Test less = (number(0) & kUnsigned) != 0 ? kBelow : kLess;
    Node *left = content(*species, 5), *right = content(*species, 6);
    const int test = number(0) & ~kUnsigned;
    if (test == kGt || test == kGe) std::swap(left, right);
    Condition condition{test == kEq ? kEqual : test == kNe ? kNotEqual : less, left, right};
    if (test == kLe || test == kGe)
      condition = is_floating(species->type.lane) ? Condition{{Relation::LessOrEqual}, left, right}
                                                  : Condition{!less, right, left};
    mask_class_ = arguments_[2];
    Node *holds = v_.compare(species->type, condition), *chosen = chosen_lanes(3);
    return box_mask(*result, chosen != nullptr ? code_.compute(And, holds, chosen) : holds);
  }

  // class, class of the mask, lane, count, vector, replacements, mask
  Node* blend() {
    const std::optional<Species> species = species_at(0, 2), chooser = species_at(1, 2);
    if (!species || !chooser) return nullptr;
    Node *kept = content(*species, 4), *replacements = content(*species, 5);
    return box(*species, v_.blend(species->type, mask(*chooser, 6), replacements, kept));
  }

  // operation, class, lane and count of the operand, the same of the result, operand. Further lanes are zero.
  Node* convert() {
    const std::optional<Species> from = species_at(1), to = species_at(4);
    const int which = operation_number();
    if (!from || !to || which < kCast || which > kReinterpret || from->is_mask() != to->is_mask())
      return nullptr;
    if (from->is_mask()) return from->type.count == to->type.count ? box(*to, content(*from, 7)) : nullptr;
    Node* vector = content(*from, 7);
    VectorType filled = from->type;
    if (which != kReinterpret) {
      filled = to->type.with_count(std::min(from->type.count, to->type.count));
      vector = convert_lanes(v_, filled, from->type.lane, vector);
    }
    if (which == kZeroExtend)
      vector = lanewise(v_, And, filled, vector,
                        v_.constant(filled, (int64_t{1} << lane_bits(from->type.lane)) - 1));
    if (filled.bytes() >= to->type.bytes()) return box(*to, vector);
    const VectorType bytes = to->type.cut_into(LaneType::I8);
    Node* kept = code_.number(static_cast<int64_t>(filled.cut_into(LaneType::I8).all_lanes()));
    return box(*to, v_.blend(bytes, kept, vector, v_.constant(bytes, 0)));
  }

  Parser& p_;
  ArenaVector<Node*> arguments_;  // those of Java 17
  Node *mask_class_ = nullptr, *mask_box_ = nullptr;
  const BlockWriter code_;
  bool is_possible_ = true;
  const VectorCode v_{code_, code_, is_possible_};
};

}  // namespace

Node* build_vector_operation(Parser& p, const Method& callee, std::span<Node* const> arguments) {
  return p.allows(Optimization::Vectors) ? Operation(p, arguments).build(callee.name.text()) : nullptr;
}

}  // namespace tamp::jit::optimizer
