#include "jit/optimizer/vector/flat_loop.h"

#include "jit/optimizer/graph/block_writer.h"
#include "jit/optimizer/graph/induction.h"
#include "jit/optimizer/optimizer_tuning.h"

namespace tamp::jit::optimizer {
namespace {

using enum Opcode;

// Null if lanes can do it.
const char* reason_against(const Node& node) {
  if (writes_memory(node) && node.type == Type::Reference) return "it stores references, not primitives";
  if (is_field_access(node) && !is_plain_access(node))
    return "it uses a volatile field; copy it to a local variable before the loop";
  if (node.is(LoadRaw) && (node.type == Type::Reference || node.type == Type::Boolean))
    return "it reads references or booleans through Unsafe";
  if (node.nature() == Nature::Pure || reads_memory(node) || writes_memory(node))
    return node.vector.count == 0 ? nullptr : "it uses the Vector API already";
  switch (node.op) {
    case Anchor:
    case Guard:
    case Poll:
    case KeepAlive:
    case Jump:
    case Branch: return nullptr;
    case Call: return "it calls a method that was not inlined";
    case New:
    case NewArray:
    case CloneArray: return "it allocates an object";
    case Lock:
    case Unlock: return "it takes a lock";
    case Switch: return "it has a switch; use if or a table";
    case Catch:
    case TakeException: return "an exception has been thrown in it";
    case LoadVector:
    case StoreVector: return "it uses the Vector API already";
    default: return "it does something that has no vector form, such as an atomic or volatile access";
  }
}

// Chooses the blocks of the usual iteration.
class Region {
 public:
  Region(const Loop& loop, RarePaths rare_paths) : loop_(loop), is_kept_(loop.blocks.size()) {
    for (const Block* block : backwards(loop.blocks)) {
      const bool is_rare = block->frequency < block->loop->header->frequency * tuning::kRareExitShare;
      const auto goes_on = [&](const Block* next) { return next->index <= block->index || keeps(*next); };
      const bool is_kept = is_fit(*block) && !(is_rare && rare_paths == RarePaths::Exits);
      is_kept_[number_of(*block)] = is_kept && std::ranges::any_of(block->successors, goes_on) ? 1 : 0;
    }
    for (const Block* block : loop.blocks.subspan(1)) {
      const auto leads_here = [&](const Block* from) { return from->index < block->index && keeps(*from); };
      if (std::ranges::none_of(block->predecessors, leads_here)) is_kept_[number_of(*block)] = 0;
    }
  }

  bool keeps(const Block& block) const { return loop_.contains(block) && is_kept_[number_of(block)] != 0; }
  int number_of(const Block& block) const { return block.index - loop_.header->index; }

  Refusal refusal() const {
    float lost = 0;
    for (const Block* block : loop_.blocks) {
      if (!keeps(*block) && block->predecessors.size() == 1 && keeps(*block->dominator))
        lost += block->frequency;
    }
    if (keeps(loop_.latch()) && lost <= loop_.header->frequency * tuning::kRareExitShare) return std::nullopt;
    return obstacle_.value_or(
        Obstacle{"too many of its iterations take one of its rare paths; handle those in a second loop"});
  }

 private:
  bool is_fit(const Block& block) {
    bool is_fit = true;
    block.for_each_node([&](const Node& node) {
      const char* reason = reason_against(node);
      is_fit &= reason == nullptr;
      if (reason != nullptr && (!obstacle_ || obstacle_->cause->block->frequency < block.frequency))
        obstacle_ = {reason, &node};
    });
    return is_fit;
  }

  const Loop& loop_;
  ArenaVector<uint8_t> is_kept_;
  Refusal obstacle_;  // the most frequent
};

// Its header only tests the counter, and both ways from there are kept.
bool is_plainly_counted(const Loop& inner, const Region& region) {
  const Block& header = *inner.header;
  const std::optional<Counter> counter = main_counter(inner);
  const auto is_pure = [](const Node* node) {
    return node->nature() == Nature::Pure || node->is(Poll) || node->is(Anchor);
  };
  return counter && counter->test == &header && counter->step->is_constant() &&
         std::ranges::all_of(header.nodes, is_pure) && region.keeps(*header.successors[0]) &&
         region.keeps(*header.successors[1]);
}

// A null condition always holds.
class Flattener {
 public:
  Flattener(Graph& graph, const Loop& loop, const Loop* inner, const Region& region, FlatLoop& flat)
      : loop_(loop),
        inner_(inner),
        region_(region),
        flat_(flat),
        code_{graph, &flat.before, nullptr},
        copies_(graph),
        ways_(loop.blocks.size()) {}

  Refusal run() {
    for (const Block* block : loop_.blocks) {
      if (!region_.keeps(*block)) continue;
      code_.position = block->end->position;
      if (block->is_loop_header())
        begin_loop(*block);
      else
        enter(*block);
      for (Node* node : block->nodes) add(*node, way_to(*block).condition);
      if (block->end->is(Branch)) add_exit(*block);
      if (inner_ != nullptr && block == &inner_->latch()) end_inner_loop();
      if (refusal_) return refusal_;
    }
    close(*loop_.header, flat_.before);
    remove_unused_nodes();
    return std::nullopt;
  }

 private:
  // How a block is reached.
  struct Way {
    double share = 1;       // if each branch were to halve it, so that it is whole again where all paths meet
    Node* local = nullptr;  // given that its dominator is
    Node* condition = nullptr;
  };

  Way& way_to(const Block& block) { return ways_[region_.number_of(block)]; }
  Node* copy_of(Node* node) const { return copies_.get(node) != nullptr ? copies_.get(node) : node; }
  Node* zero() const { return code_.graph.integer(Kind::Int, 0); }
  Node* both(Node* first, Node* second) const {
    return first == nullptr ? second : second == nullptr ? first : code_.compute(And, first, second);
  }
  Node* choose(Node* condition, Node* if_true, Node* otherwise) const {
    return condition != nullptr ? code_.select({kNotEqual, condition, zero()}, if_true, otherwise) : if_true;
  }

  Condition going_to(const Block& from, const Block& to) const {
    const Node& branch = *from.end;
    const Condition holds{branch.test, copy_of(branch.left()), copy_of(branch.right()), branch.bits};
    return from.successors.front() == &to ? holds : !holds;
  }

  bool chooses(const Block& block) const {
    return block.end->is(Branch) && (inner_ == nullptr || &block != inner_->header) &&
           region_.keeps(*block.successors[0]) && region_.keeps(*block.successors[1]);
  }

  Node* condition_below(const Block& ancestor, const Block& block) {
    return &block == &ancestor ? nullptr
                               : both(condition_below(ancestor, *block.dominator), way_to(block).local);
  }

  void enter(const Block& block) {
    Way& way = way_to(block);
    const Block& dominator = *block.dominator;
    ArenaVector<std::pair<int, Node*>> edges;
    way.share = 0;
    for (const Block* from : block.predecessors) {
      if (!region_.keeps(*from)) continue;
      way.share += way_to(*from).share / (chooses(*from) ? 2 : 1);
      Node* taken = chooses(*from)
                        ? code_.select(going_to(*from, block), code_.graph.integer(Kind::Int, 1), zero())
                        : nullptr;
      edges.emplace_back(block.index_of(*from), both(condition_below(dominator, *from), taken));
    }
    for (const auto& [edge, condition] : edges) {
      if (way.share != way_to(dominator).share)
        way.local = way.local != nullptr ? code_.compute(Or, way.local, condition) : condition;
    }
    way.condition = both(way_to(dominator).condition, way.local);
    for (const Node* phi : block.phis) {
      Node* merged = nullptr;
      for (const auto& [edge, condition] : backwards(edges))
        merged = choose(merged != nullptr ? condition : nullptr, copy_of(phi->inputs[edge]), merged);
      copies_[phi] = merged;
      if (Node* candidate = candidate_for_extreme(flat_, *merged)) exit_at_negative_zero(candidate);
    }
  }

  // Of two zeros the first stays the extreme, so only without this one does the order not matter.
  void exit_at_negative_zero(Node* value) {
    const Kind kind = value->kind == Kind::Float ? Kind::Int : Kind::Long;
    Node* bits = code_.add({.op = RawBits, .kind = kind}, {value});
    code_.block->append(guard({kNotEqual, bits, code_.graph.integer(kind, Facts::of(kind).low)}));
  }

  void add(Node& node, Node* condition) {
    if (node.is(Poll) || node.is(KeepAlive)) return;  // no safepoint comes among vectors
    Node* copy = code_.block->append(code_.graph.create(node, node.inputs));
    copy->state = nullptr;
    for (Node*& input : copy->inputs) input = copy_of(input);
    if (may_fault(node) || node.nature() == Nature::Effect) flat_.conditions[copy] = condition;
    copies_[&node] = reads_memory(node) ? after_stores(copy) : copy;
    if (writes_memory(node)) stores_.push_back(copy);
  }

  Node* after_stores(Node* load) {
    Node* value = load;
    for (const Node* store : stores_) {
      if (!is_forwarded(*store, *load)) continue;
      Node* stored = stored_value(*store);
      if (stored->kind == Kind::Int)
        stored = code_.add({.op = Narrow, .kind = Kind::Int, .type = load->type}, {stored});
      value = choose(flat_.conditions.get(store), stored, value);
    }
    return value;
  }

  Node* guard(const Condition& condition) const {
    return code_.graph.create(
        {.op = Guard, .test = condition.test, .bits = condition.bits, .position = code_.position},
        {condition.left, condition.right});
  }

  void add_exit(const Block& block) {
    if (inner_ != nullptr && &block == inner_->header) return;
    const bool first_stays = region_.keeps(*block.successors[0]);
    if (!chooses(block)) {
      Node* exit = code_.block->append(guard(going_to(block, *block.successors[first_stays ? 0 : 1])));
      flat_.conditions[exit] = way_to(block).condition;
    } else if (block.successors[0]->loop != block.successors[1]->loop) {
      refuse("its inner loop can end early", *block.end);
    }
  }

  // --- Loops ---

  void begin_loop(const Block& header) {
    if (&header != loop_.header) {
      if (way_to(*header.dominator).condition != nullptr)
        refuse("its inner loop does not always run", *header.end);
      code_.block = &flat_.inner;
    }
    for (Node* phi : header.phis) {
      Node* const start = &header == loop_.header ? phi : copy_of(phi->left());
      Node* const inputs[] = {start, start};
      copies_[phi] = code_.graph.add_phi(*code_.block, phi->kind, inputs);
      copies_[phi]->facts = phi->facts;
    }
  }

  void close(const Block& header, Block& copy) const {
    for (size_t i = 0; i < header.phis.size(); i++)
      copy.phis[i]->inputs[1] = copy_of(header.phis[i]->right());
  }

  void end_inner_loop() {
    const Block& header = *inner_->header;
    close(header, flat_.inner);
    code_.block = &flat_.after;
    const std::optional<Counter> counter = main_counter(*inner_);
    flat_.inner_test = guard(going_to(header, *counter->body));
    flat_.inner_start = copy_of(counter->start());
    flat_.inner_limit = copy_of(counter->limit);
    std::erase_if(flat_.inner.nodes, [&](Node* node) { return writes_memory(*node) && sink(*node); });
  }

  // Only the last of the stores to one place matters.
  bool sink(Node& store) {
    const auto variable = std::ranges::find(flat_.inner.phis, stored_value(store), &Node::right);
    const auto changes = [&](const Node* input) { return input->block == &flat_.inner; };
    if (variable == flat_.inner.phis.end() || flat_.conditions.get(&store) != nullptr ||
        changes(store.left()) || (!is_field_access(store) && changes(store.right()))) {
      refuse("its inner loop stores to memory", store);
      return false;
    }
    stored_value(store) = *variable;
    flat_.after.append(&store);
    return true;
  }

  // Most conditions have gone into selects. An unused load stays, for the tests of overlap.
  void remove_unused_nodes() {
    NodeMap<uint8_t> is_used(code_.graph);
    const auto use_inputs = [&](const Node* node) {
      for (const Node* input : node->inputs) is_used[input] = 1;
      if (const Node* condition = flat_.conditions.get(node); condition != nullptr) is_used[condition] = 1;
    };
    std::ranges::for_each(flat_.before.phis, use_inputs);
    std::ranges::for_each(flat_.inner.phis, use_inputs);
    if (flat_.inner_test != nullptr) use_inputs(flat_.inner_test);
    for (Block* block : {&flat_.after, &flat_.inner, &flat_.before}) {
      for (Node*& node : backwards(block->nodes)) {
        if (is_used[node] == 0 && node->nature() == Nature::Pure) {
          node = nullptr;
          continue;
        }
        use_inputs(node);
      }
      std::erase(block->nodes, nullptr);
    }
  }

  void refuse(const char* text, const Node& cause) { refusal_ = {text, &cause}; }

  const Loop& loop_;
  const Loop* inner_;
  const Region& region_;
  FlatLoop& flat_;
  BlockWriter code_;
  NodeMap<Node*> copies_;
  ArenaVector<Way> ways_;
  ArenaVector<const Node*> stores_;
  Refusal refusal_;
};

}  // namespace

ArenaVector<Node*> FlatLoop::nodes() const {
  ArenaVector<Node*> all;
  for (const Block* block : {&before, &inner, &after})
    all.insert(all.end(), block->nodes.begin(), block->nodes.end());
  return all;
}

Refusal flatten(Graph& graph, const Loop& loop, const Loop* inner, RarePaths rare_paths, FlatLoop& flat) {
  const Region region(loop, rare_paths);
  if (const Refusal refusal = region.refusal()) return refusal;
  if (inner != nullptr && !region.keeps(inner->latch())) return Obstacle{"its inner loop has no vector form"};
  if (inner != nullptr && !is_plainly_counted(*inner, region))
    return Obstacle{"its inner loop is not a plain counted one", inner->header->end};
  return Flattener(graph, loop, inner, region, flat).run();
}

Node* candidate_for_extreme(const FlatLoop& loop, const Node& node) {
  if (!node.is(Select) || !node.is_floating() || node.test.relation != Relation::Less ||
      !std::is_permutation(&node.inputs[0], &node.inputs[2], &node.inputs[2]))
    return nullptr;
  const Node& kept = *node.inputs[node.test.is_negated ? 2 : 3];
  return kept.is(Phi) && kept.block == &loop.before ? node.inputs[node.test.is_negated ? 3 : 2] : nullptr;
}

bool may_fault(const Node& node) {
  const bool divides =
      (node.is(Divide) || node.is(Remainder)) && node.is_integer() && !node.right()->is_constant();
  return divides || reads_memory(node) || node.is(ArrayLength) || node.is(GetClass);
}

bool reads_memory(const Node& node) { return is_load(node) || node.is(LoadRaw); }
bool writes_memory(const Node& node) { return is_store(node) || node.is(StoreRaw); }

bool is_forwarded(const Node& store, const Node& later_load) {
  if (store.type != later_load.type || unrefined(store.left()) != unrefined(later_load.left())) return false;
  if (is_field_access(store) || is_field_access(later_load)) return store.bits == later_load.bits;
  return is_raw_access(store) == is_raw_access(later_load) &&
         unrefined(store.right()) == unrefined(later_load.right());
}

}  // namespace tamp::jit::optimizer
