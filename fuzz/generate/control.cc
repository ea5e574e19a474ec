#include "fuzz/generate/control.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "fuzz/generate/calls.h"
#include "fuzz/generate/definedness.h"
#include "fuzz/generate/derefs.h"
#include "fuzz/generate/observe.h"
#include "fuzz/generate/statements.h"
#include "fuzz/generate/types.h"
#include "fuzz/generate/values.h"
#include "fuzz/generate/variables.h"

namespace passdiff::fuzz::generate {
namespace {

constexpr unsigned kMaxNesting = 4;
constexpr uint32_t kMaxRepeats = 12;

// Takes out of scope all that was defined from `first` on.
void CloseScope(Scene& scene, ValueId first) {
  Frame& frame = scene.frame();
  frame.hidden.resize(scene.function().body.size());
  std::fill(frame.hidden.begin() + first.index(), frame.hidden.end(), 1);
  const auto drop = [&](auto& list, const auto& id_of) {
    while (!list.empty() && id_of(list.back()) >= first) list.pop_back();
  };
  drop(frame.values, [](const Value& value) { return value.id; });
  drop(frame.indices, [](const Index& index) { return index.value; });
  frame.derefs.DropFrom(first);
  for (Root& root : scene.roots) {
    if (root.function == frame.id && root.pointer && root.pointer >= first) root = {};
  }
}

uint32_t BlockSize(Scene& scene) { return scene.random.OneOf({1, 1, 4, 8, 14, 24}); }

// A jump that is allowed here, if chance wants one.
std::optional<Op> ChooseJump(Scene& scene) {
  const Frame& frame = scene.frame();
  if (frame.loop != nullptr && scene.random.Percent(18)) return Op::kBreak;
  if (frame.in_continuing) return std::nullopt;
  if (frame.loop != nullptr && frame.loop->may_continue && scene.random.Percent(30)) {
    return Op::kContinue;
  }
  const bool is_costly = scene.call_depth == 0 && frame.nesting < 2;
  if (scene.Sometimes(Feature::kEarlyReturns, is_costly ? 6 : 30)) return Op::kReturn;
  if (scene.Sometimes(Feature::kHalts, 6)) return Op::kHalt;
  return std::nullopt;
}

void EmitJump(Scene& scene, Op op) {
  Frame& frame = scene.frame();
  if (op == Op::kBreak) Meet(frame.loop->at_break, scene.defined);
  if (op == Op::kContinue) Meet(frame.loop->at_continue, scene.defined);
  if (op == Op::kReturn) Meet(frame.at_return, scene.defined);
  scene.builder().Jump(op);
}

struct Arm {
  bool falls_through = true;
  ValueId sum;  // What it has to be observed, if that goes through a phi.
  Definedness defined;
};

Arm EmitArm(Scene& scene, uint32_t size, bool may_jump, bool through_phi) {
  const ValueId first = scene.function().body.next_id();
  EmitStatements(scene, size);
  const std::optional<Op> jump = may_jump ? ChooseJump(scene) : std::nullopt;
  Arm arm{.falls_through = !jump, .defined = jump ? Unreached() : scene.defined};
  if (through_phi && !jump) {
    arm.sum = FoldUnobserved(scene, first);
  } else {
    FlushUnobserved(scene, first);
  }
  if (jump) EmitJump(scene, *jump);
  CloseScope(scene, first);
  return arm;
}

// Leaves the loop if the condition holds.
void BreakIf(Scene& scene, ValueId condition) {
  const Branch branch(scene, condition);
  EmitJump(scene, Op::kBreak);
}

// A loop's counter, in a phi or in a variable of its own.
class Counter {
 public:
  Counter(Scene& scene, uint32_t trips) : scene_(scene), trips_(trips) {
    zero_ = ConstantIndex(scene, 0);
    one_ = ConstantIndex(scene, 1);
    bound_ =
        scene.random.OneIn(3) ? DynamicIndex(scene, 0, trips).value : ConstantIndex(scene, trips);
    if (!scene.random.OneIn(3)) return;
    variable_ =
        Declare(scene, Mode::kFunction, ir::TypeTable::Holding(scene.function()[zero_].shape));
    scene.builder().Store(DerefVariable(scene, variable_, /*reuse=*/true), zero_);
  }

  bool is_phi() const { return !variable_; }
  ValueId count() const { return count_; }

  // The step comes first, so that no `continue` can skip it.
  void Start() {
    ir::Builder builder = scene_.builder();
    const ValueId deref = variable_ ? DerefVariable(scene_, variable_, /*reuse=*/true) : ValueId();
    count_ = variable_ ? builder.Load(deref) : builder.Phi(builder[zero_].shape);
    next_ = builder.Alu(Op::kIAdd, {count_, one_});
    if (variable_) builder.Store(deref, next_);
    Offer(scene_, next_);
    // Nothing indexes with it before the test that keeps it below the number of trips.
    scene_.frame().indices.push_back({count_, 0, trips_ - 1});
  }

  void BreakIfDone(bool at_top) {
    BreakIf(scene_, scene_.builder().Alu(Op::kUGe, {at_top ? count_ : next_, bound_}));
  }

  void Finish(ValueId entry_edge, ValueId back_edge) {
    if (variable_) return;
    const std::array<ir::PhiSource, 2> sources = {{{entry_edge, zero_}, {back_edge, next_}}};
    scene_.builder().SetPhiSources(count_, sources);
  }

 private:
  Scene& scene_;
  uint32_t trips_;
  ir::VariableId variable_;
  ValueId zero_, one_, bound_, count_, next_;
};

void EmitCountedLoop(Scene& scene, LoopState& loop) {
  Random& random = scene.random;
  const uint32_t trips = random.OneOf({2, 2, 3, 4});
  Counter counter(scene, trips);
  const bool has_continuing = scene.Sometimes(Feature::kContinues, 65);
  loop.may_continue = has_continuing || (!counter.is_phi() && scene.Has(Feature::kContinues));
  const bool tests_at_top = (loop.may_continue && !has_continuing) || !random.OneIn(3);
  const uint32_t repeats = std::exchange(scene.repeats, scene.repeats * trips);
  const ValueId entry_edge = scene.builder().Loop();
  counter.Start();
  loop.trip = counter.count();
  if (tests_at_top) counter.BreakIfDone(/*at_top=*/true);
  const ValueId body = scene.function().body.next_id();
  const bool is_empty = scene.plan.dense_control && repeats > 1 && random.OneIn(3);
  EmitStatements(scene, is_empty ? 0 : BlockSize(scene) + 4);
  FlushUnobserved(scene, entry_edge);
  if (has_continuing) {
    CloseScope(scene, body);
    Meet(scene.defined, loop.at_continue);
    scene.builder().Continuing();
    scene.frame().in_continuing = true;
    if (scene.plan.required.Has(Feature::kCalls)) EmitCall(scene);
    EmitStatements(scene, random.OneOf({0, 1, 6}));
    FlushUnobserved(scene, entry_edge);
    scene.frame().in_continuing = false;
  }
  if (!tests_at_top) counter.BreakIfDone(/*at_top=*/false);
  CloseScope(scene, entry_edge);
  counter.Finish(entry_edge, scene.builder().EndLoop());
  scene.repeats = repeats;
}

// What front ends make of a switch, and passes of an early return.
void EmitSingleTripLoop(Scene& scene) {
  const ValueId first = scene.builder().Loop();
  EmitStatements(scene, BlockSize(scene));
  if (scene.random.OneIn(2)) {
    FlushUnobserved(scene, first);
    BreakIf(scene, Condition(scene));
    EmitStatements(scene, BlockSize(scene));
  }
  FlushUnobserved(scene, first);
  EmitJump(scene, Op::kBreak);
  CloseScope(scene, first);
  scene.builder().EndLoop();
}

// An if whose phi picks between two values from before it.
void EmitChoice(Scene& scene) {
  const TypeId type = RandomLeaf(scene);
  const ValueId if_true = MakeValue(scene, type);
  const ValueId if_false = MakeValue(scene, type);
  {
    const Branch branch(scene, Condition(scene));
    EmitStatements(scene, scene.random.OneOf({0, 0, 1}));
  }
  const ValueId end = scene.function().body.next_id().previous();
  const std::array<ir::PhiSource, 2> sources = {{{end.previous(), if_true}, {end, if_false}}};
  const ValueId phi = scene.builder().Phi(scene[type].shape(), sources);
  Offer(scene, phi);
  Observe(scene, phi);
}

// Few inputs leave, so that most still run what follows.
void EmitExit(Scene& scene, Op op) {
  if (scene.frame().in_continuing) return;
  const bool is_cheap = op == Op::kReturn && scene.call_depth > 0;
  const Branch branch(scene, is_cheap ? Condition(scene) : RareCondition(scene));
  const ValueId first = scene.function().body.next_id();
  EmitStatements(scene, scene.random.OneOf({0, 1, 1, 6}));
  FlushUnobserved(scene, first);
  if (IsJump(op)) {
    EmitJump(scene, op);
  } else {
    scene.builder().Add({.op = op});
  }
}

}  // namespace

Branch::Branch(Scene& scene, ValueId condition, bool never_runs)
    : scene_(scene),
      before_(scene.defined),
      never_ran_(std::exchange(scene.never_runs, scene.never_runs || never_runs)),
      first_(scene.builder().If(condition)) {
  ++scene.frame().nesting;
}

Branch::~Branch() {
  FlushUnobserved(scene_, first_);
  CloseScope(scene_, first_);
  scene_.builder().Else();
  scene_.builder().EndIf();
  --scene_.frame().nesting;
  Meet(scene_.defined, before_);
  scene_.never_runs = never_ran_;
}

void EmitIf(Scene& scene) {
  Random& random = scene.random;
  Frame& frame = scene.frame();
  if (frame.nesting >= kMaxNesting) return;
  if (scene.plan.stressed.Has(Feature::kIfs) && random.OneIn(8)) return EmitChoice(scene);
  ir::Builder builder = scene.builder();
  builder.If(Condition(scene));
  ++frame.nesting;
  const Definedness before = scene.defined;
  const bool through_phi = random.Percent(70);
  const Arm first = EmitArm(scene, random.OneIn(8) ? 0 : BlockSize(scene), true, through_phi);
  const ValueId first_edge = builder.Else();
  Meet(scene.defined, before);
  // With a jump in both arms, what follows is unreachable.
  const bool may_jump = first.falls_through || (frame.nesting > 1 && scene.Has(Feature::kDeadCode));
  const Arm second =
      EmitArm(scene, random.OneIn(scene.plan.dense_control ? 6 : 2) ? 0 : BlockSize(scene),
              may_jump, through_phi);
  const ValueId second_edge = builder.EndIf();
  --frame.nesting;
  if (first.falls_through) scene.defined = first.defined;
  Meet(scene.defined, second.defined);
  if (!first.sum && !second.sum) return;
  std::array<ir::PhiSource, 2> sources;
  size_t count = 0;
  if (first.falls_through) sources[count++] = {first_edge, first.sum ? first.sum : frame.seed};
  if (second.falls_through) sources[count++] = {second_edge, second.sum ? second.sum : frame.seed};
  const ValueId phi = builder.Phi(builder[frame.seed].shape, std::span(sources).first(count));
  Offer(scene, phi);
  Observe(scene, phi);
}

void EmitLoop(Scene& scene) {
  Frame& frame = scene.frame();
  if (frame.nesting >= kMaxNesting || frame.in_continuing) return;
  LoopState loop{.at_break = Unreached(), .at_continue = Unreached()};
  LoopState* const outer = std::exchange(frame.loop, &loop);
  if (outer != nullptr) loop.trip = outer->trip;
  ++frame.nesting;
  if (scene.repeats * 2 > kMaxRepeats || scene.random.OneIn(6)) {
    EmitSingleTripLoop(scene);
  } else {
    EmitCountedLoop(scene, loop);
  }
  --frame.nesting;
  frame.loop = outer;
  Meet(scene.defined, loop.at_break);
}

void EmitDeadBranch(Scene& scene) {
  if (scene.never_runs || scene.frame().nesting >= kMaxNesting) return;
  const Branch branch(scene, FalseCondition(scene), /*never_runs=*/true);
  EmitStatements(scene, scene.random.OneOf({1, 6, 12}));
}

void EmitEarlyReturn(Scene& scene) { EmitExit(scene, Op::kReturn); }

void EmitHalt(Scene& scene) { EmitExit(scene, Op::kHalt); }

void EmitDiscard(Scene& scene) {
  const bool demotes = scene.random.OneIn(2);
  if (scene.random.OneIn(3)) {
    EmitExit(scene, demotes ? Op::kDemote : Op::kTerminate);
  } else {
    scene.builder().Add({.op = demotes ? Op::kDemoteIf : Op::kTerminateIf}, {RareCondition(scene)});
  }
}

}  // namespace passdiff::fuzz::generate
