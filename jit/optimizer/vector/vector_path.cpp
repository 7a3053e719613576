#include "jit/optimizer/vector/vector_path.h"

#include "jit/optimizer/graph/control_flow.h"
#include "jit/optimizer/graph/induction.h"
#include "jit/optimizer/vector/carried_values.h"
#include "jit/optimizer/vector/lane_arithmetic.h"
#include "jit/optimizer/vector/overlap.h"
#include "jit/optimizer/vector/round.h"
#include "jit/x64/assembler.h"

namespace tamp::jit::optimizer {
namespace {

using enum Opcode;
using Values = ArenaVector<Node*>;

// Every list of values here has one for each variable, and then one or two more.
Values with(std::span<Node* const> values, std::initializer_list<Node*> more) {
  Values all(values.begin(), values.end());
  all.insert(all.end(), more);
  return all;
}

// The vector loops, from the entry to where the variables are brought up to date.
class VectorLoops {
 public:
  VectorLoops(const LoopPlan& plan, Entry& entry, Node* count)
      : plan_(plan), entry_(entry), count_(count), variables_(plan.variables.all.size()) {}

  // Gives the carried values, the iterations done, and the wait.
  Values write(BlockWriter& code, std::span<Node* const> carried, float iterations) {
    at_entry_ = carried;
    Values values = with(carried, {code.number(0)});
    if (const Access* stream = stream_to_align(iterations))
      values = write_aligning_round(code, values, *stream);
    const int rounds = rounds_at_once(iterations);
    values = write_whole_rounds(code, values, rounds, plan_.parts);
    if (plan_.has_partial_rounds)
      write_partial_rounds(code, values);
    else
      finish(code, rounds * plan_.parts > 1 ? write_whole_rounds(code, values, 1, 1) : values);
    return finished_.enter(code);
  }

 private:
  int rounds_at_once(float iterations) const {
    int rounds = plan_.loop.inner_test != nullptr ? 1 : tuning::kMaxUnrollFactor;
    while (rounds > 1 && (rounds * plan_.operations > tuning::kMaxUnrolledVectorOperations ||
                          static_cast<float>(2 * rounds * plan_.lanes) > iterations))
      rounds /= 2;
    return rounds;
  }

  // A vector that straddles two cache lines takes twice as long, and a store suffers most. Null if none is
  // worth it.
  const Access* stream_to_align(float iterations) const {
    const Access* best = nullptr;
    for (const Access& access : plan_.accesses) {
      const bool is_wide = access.stride == 1 && access.size() * plan_.lanes >= kAvx2Bytes;
      if (is_wide && (best == nullptr || (writes_memory(*access.node) && !writes_memory(*best->node))))
        best = &access;
    }
    const bool pays = plan_.has_partial_rounds && plan_.loop.inner_test == nullptr &&
                      iterations >= static_cast<float>(tuning::kRoundsBeforeAligning * plan_.lanes);
    return pays ? best : nullptr;
  }

  // The loop's own code takes the iterations that are left, and the one that has limited the count.
  void finish(const BlockWriter& code, std::span<Node* const> values) {
    finished_.add(code, with(values, {code.compute(Subtract, count_, values.back())}));
  }

  // `wait` is for a run that has been long enough to pay.
  void stop_early(const BlockWriter& code, std::span<Node* const> values, int wait) {
    const Condition is_short{kLess, values.back(), code.number(tuning::kShortestPayingRun)};
    finished_.add(code, with(values, {code.select(is_short, code.number(tuning::kIterationsBeforeRetry),
                                                  code.number(wait))}));
  }

  // With a total of its own, a round need not wait for the one before.
  bool has_separate_totals(const Variable& variable) const {
    return variable.role == Variable::Role::Reduction && variable.factor == 1 && !plan_.has_exits_in_lanes;
  }

  Values write_whole_rounds(BlockWriter& code, std::span<Node* const> first, int rounds, int parts) {
    const int lanes = parts * plan_.lanes;
    Confluence afterwards;
    Values values(first.begin(), first.end());
    for (int round = 1; round < rounds; round++)
      values.insert(values.end(), at_entry_.begin(), at_entry_.end());
    Node* last_start = code.compute(Add, count_, -int64_t{rounds} * lanes);
    const BlockWriter preheader = code;
    const NewLoop loop(code, values);
    values.assign(loop.phis().begin(), loop.phis().end());
    Node* done = values[variables_];
    const BlockWriter after = code.at(code.fork({kNotLess, last_start, done}, tuning::kVectorLoopChance));
    const auto total_of = [&](int round, size_t variable) -> Node*& {
      const bool is_own = round > 0 && has_separate_totals(plan_.variables.all[variable]);
      return values[is_own ? round * variables_ + 1 + variable : variable];
    };

    Values merged(values.begin(), values.begin() + static_cast<ptrdiff_t>(variables_) + 1);
    for (size_t i = 0; i < variables_; i++) {
      const Variable& variable = plan_.variables.all[i];
      for (int round = 1; round < rounds && has_separate_totals(variable); round++)
        merged[i] = lanewise(entry_.vectors_at(after), variable.operation,
                             plan_.vector_of(plan_.types->of(variable.phi)), merged[i], total_of(round, i));
    }
    afterwards.add(after, merged);

    for (int round = 0; round < rounds; round++) {
      Values carried;
      for (size_t i = 0; i < variables_; i++) carried.push_back(total_of(round, i));
      const int offset = round * lanes;
      const auto give_up = [&](const BlockWriter& path) {
        const Values so_far = with(carried, {path.compute(Add, done, offset)});
        return plan_.has_partial_rounds ? afterwards.add(path, so_far)
                                        : stop_early(path, so_far, plan_.lanes);
      };
      const Values next =
          Round(plan_, entry_, code, {done, offset, parts, nullptr, carried, give_up}).write();
      for (size_t i = 0; i < variables_; i++) total_of(round, i) = next[i];
    }
    values[variables_] = code.compute(Add, done, int64_t{rounds} * lanes);
    loop.close(preheader, code, values);
    return afterwards.enter(code);
  }

  Values write_partial_round(BlockWriter& code, std::span<Node* const> values, Node* count) {
    Node* done = values.back();
    const auto give_up = [&](const BlockWriter& path) { stop_early(path, values, plan_.lanes); };
    Round round(plan_, entry_, code, {done, 0, 1, count, values.first(variables_), give_up});
    Node* intended = round.active_lanes();
    const Values carried = round.write();
    if (round.active_lanes() != intended) {
      const BlockWriter stopped = code.at(code.fork({kEqual, round.active_lanes(), intended}, 0.5F));
      Node* lanes = stopped.convert(Kind::Long,
                                    stopped.add({.op = BitCount, .kind = Kind::Int}, {round.active_lanes()}));
      stop_early(stopped, with(carried, {stopped.compute(Add, done, lanes)}), 0);
    }
    return with(carried, {code.compute(Add, done, count)});
  }

  void write_partial_rounds(BlockWriter& code, std::span<Node* const> first) {
    const BlockWriter preheader = code;
    const NewLoop loop(code, first);
    Node* left = code.compute(Subtract, count_, loop.phis().back());
    finish(code.at(code.fork({kNotLess, left, code.number(plan_.fewest_in_part)}, 0.5F)), loop.phis());
    const Values next = write_partial_round(code, loop.phis(), code.compute(Min, left, plan_.lanes));
    loop.close(preheader, code, next);
  }

  // An address that the collector has made stale would only cost time.
  Values write_aligning_round(BlockWriter& code, std::span<Node* const> first, const Access& stream) {
    Node* offset = first_offset(entry_, stream);
    Node* base = entry_.first(stream.node->left());
    Confluence afterwards;
    const Condition is_long{kNotLess, count_,
                            code.number(int64_t{tuning::kRoundsBeforeAligning} * plan_.lanes)};
    afterwards.add(code.at(code.fork(is_long, 0.5F)), first);
    Node* address = code.compute(Add, code.add({.op = RawBits, .kind = Kind::Long}, {base}), offset);
    Node* past_line = code.compute(
        And, code.compute(ShiftRightUnsigned, address, size_shift(stream.node->type)), plan_.lanes - 1);
    const Values next =
        write_partial_round(code, first, code.compute(Subtract, code.number(plan_.lanes), past_line));
    afterwards.add(code, next);
    return afterwards.enter(code);
  }

  const LoopPlan& plan_;
  Entry& entry_;
  Node* const count_;
  const size_t variables_;
  std::span<Node* const> at_entry_;  // the carried values
  Confluence finished_;
};

class PathWriter {
 public:
  PathWriter(Graph& graph, const Loop& loop, const LoopPlan& plan, const Position* guess)
      : loop_(loop), plan_(plan), guess_(guess), code_{graph, nullptr, poll_of(loop).position} {}

  bool write() {
    Values firsts;
    for (const Node* phi : loop_.header->phis) firsts.push_back(phi->left());
    const NewLoop outer(code_, with(firsts, {code_.number(0)}));
    starts_ = outer.phis().first(firsts.size());
    debt_ = outer.phis().back();
    for (size_t i = 0; i < firsts.size(); i++) starts_[i]->facts = loop_.header->phis[i]->facts;
    if (!write_path()) return false;
    install(outer);
    return true;
  }

 private:
  int run_length() const {
    return plan_.loop.inner_test != nullptr ? tuning::kOuterIterationsBetweenPolls
                                            : tuning::kVectorIterationsBetweenPolls;
  }

  VectorType type_of(const Variable& variable) const {
    return plan_.vector_of(plan_.types->of(variable.phi));
  }

  bool write_path() {
    Entry entry(plan_, code_, starts_);
    Node* count = stop_before_fixed_places(plan_, entry, entry.count_iterations(run_length()));
    const int least = plan_.fewest_iterations;
    entry.require({kNotLess, count, code_.number(least)}, least);
    require_separate_streams(plan_, entry, count);
    const VectorCode once = entry.vectors_at(entry.code);
    Values carried;
    for (const Variable& variable : plan_.variables.all)
      carried.push_back(carried_at_entry(once, variable, type_of(variable), starts_[carried.size()]));

    Block& first_block = *(code_.block = &Graph::new_block());
    const Values ends = VectorLoops(plan_, entry, count).write(code_, carried, loop_.iterations);
    update_variables(entry, ends);
    entry.code.jump(first_block);
    Node* wait = entry.refusals.enter(code_).front();
    scalar_.add(code_, with(starts_, {debt_, wait}));
    return entry.is_possible;
  }

  void update_variables(Entry& entry, std::span<Node* const> ends) {
    Node *done = ends[starts_.size()], *wait = ends.back();
    const BlockWriter unchanged =
        code_.at(code_.fork({kNotEqual, done, code_.number(0)}, 1 - tuning::kExceptionChance));
    unchanged.add({.op = EndVectors});
    scalar_.add(unchanged, with(starts_, {debt_, wait}));
    const VectorCode v(code_, code_, entry.is_possible);
    Values values;
    for (const Variable& variable : plan_.variables.all)
      values.push_back(
          value_at_end(v, variable, type_of(variable), starts_[values.size()], ends[values.size()], done));
    code_.add({.op = EndVectors});
    for (const Access& access : plan_.accesses) {
      if (writes_memory(*access.node) && access.pattern == Access::Pattern::Fixed)
        store_last(entry, *access.node, values);
    }
    again_.add(code_.at(code_.fork({kNotEqual, done, code_.number(run_length())}, tuning::kVectorLoopChance)),
               with(values, {code_.number(0)}));
    scalar_.add(code_, with(values, {guess_ != nullptr ? debt_after(done) : debt_, wait}));
  }

  Node* debt_after(Node* done) const {
    Node* shortfall = code_.compute(Subtract, code_.number(tuning::kLeastAverageRun), done);
    return code_.compute(Max, code_.compute(Add, debt_, shortfall), code_.number(0));
  }

  void give_up_if_in_debt(Block& header, const Node& poll) const {
    const Node model{.op = Guard,
                     .test = kLess,
                     .reason = ExitReason::HoistedGuard,
                     .state = own_copy(*poll.state),
                     .position = guess_};
    header.append(code_.graph.create(model, {debt_, code_.number(tuning::kMostRunDebt)}));
  }

  void store_last(Entry& entry, const Node& store, std::span<Node* const> values) {
    const Variable* variable = plan_.variables.ending_as(stored_value(store));
    Values operands{entry.first(store.left())};
    if (!is_field_access(store)) operands.push_back(entry.first(store.right()));
    operands.push_back(variable != nullptr ? values[variable - plan_.variables.all.data()]
                                           : entry.first(stored_value(store)));
    copy_scalar(code_, store, operands);
  }

  // The old loop stays, so its phis keep all their uses. It goes round only `wait` times, and needs no poll.
  void install(const NewLoop& outer) {
    Block& old_header = *loop_.header;
    const BlockWriter preheader = code_.at(loop_.preheader());
    BlockWriter latch = code_.at(loop_.latch());
    preheader.block->successors.clear();
    latch.block->successors.clear();
    const Values joined = scalar_.enter(code_);
    for (size_t i = 0; i < starts_.size(); i++) old_header.phis[i]->inputs[0] = starts_[i];
    Node& poll = poll_of(loop_);
    poll.state = state_at_entry(loop_);
    old_header.nodes.erase(old_header.nodes.begin());
    outer.header().append(&poll);
    if (guess_ != nullptr) give_up_if_in_debt(outer.header(), poll);

    Values next;
    for (size_t i = 0; i < starts_.size(); i++) {
      old_header.phis[i]->inputs[0] = joined[i];
      next.push_back(old_header.phis[i]->right());
    }
    Node* const waits[] = {joined.back(), joined.back()};
    Node* wait = code_.graph.add_phi(old_header, Kind::Long, waits);
    wait->inputs[1] = latch.compute(Add, wait, -1);
    again_.add(latch.at(latch.fork({kNotLess, wait->right(), latch.number(0)}, tuning::kVectorLoopChance)),
               with(next, {joined[starts_.size()]}));
    old_header.predecessors.clear();
    code_.jump(old_header);
    latch.jump(old_header);

    const Values around = again_.enter(code_);
    outer.close(preheader, code_, around);
    analyze_control_flow(code_.graph);
  }

  const Loop& loop_;
  const LoopPlan& plan_;
  const Position* const guess_;
  BlockWriter code_;
  std::span<Node* const> starts_;
  Node* debt_ = nullptr;  // by how many iterations the latest runs have been too short
  // The paths to the next try bring the variables and the debt. Those to the loop's own code bring the wait
  // too.
  Confluence scalar_, again_;
};

}  // namespace

bool add_vector_path(Graph& graph, const Loop& loop, const LoopPlan& plan, const Position* guess) {
  return PathWriter(graph, loop, plan, guess).write();
}

}  // namespace tamp::jit::optimizer
