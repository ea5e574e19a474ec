#include "fuzz/generate/calls.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "fuzz/generate/accesses.h"
#include "fuzz/generate/control.h"
#include "fuzz/generate/definedness.h"
#include "fuzz/generate/derefs.h"
#include "fuzz/generate/observe.h"
#include "fuzz/generate/places.h"
#include "fuzz/generate/pointers.h"
#include "fuzz/generate/statements.h"
#include "fuzz/generate/types.h"
#include "fuzz/generate/values.h"
#include "fuzz/generate/variables.h"

namespace passdiff::fuzz::generate {
namespace {

using Arguments = std::array<ir::Operand, std::tuple_size_v<decltype(Callee::parameters)>>;

void OpenFrame(Scene& scene, ir::FunctionId id) {
  Frame& frame = scene.frame();
  frame.id = id;
  frame.hidden.clear();
  frame.values.clear();
  frame.unobserved.clear();
  frame.indices.clear();
  frame.derefs.DropFrom(ValueId(0));
  frame.small_indices = {};
  frame.loop = nullptr;
  frame.in_continuing = false;
  frame.nesting = 0;
  frame.at_return = Unreached();
  ir::Builder builder = scene.builder();
  frame.seed = builder.Load(builder.DerefVar(scene.interface.seed));
  Offer(scene, frame.seed);
}

// Some functions end in a jump of their own.
void CloseFrame(Scene& scene, bool halts) {
  FlushUnobserved(scene, ValueId(0));
  if (halts) {
    scene.builder().Jump(Op::kHalt);
  } else if (scene.Sometimes(Feature::kEarlyReturns, 20)) {
    scene.builder().Jump(Op::kReturn);
  }
  Meet(scene.defined, scene.frame().at_return);
  for (Root& root : scene.roots) {
    if (root.function == scene.frame().id) root = {};
  }
}

void ReceiveParameters(Scene& scene, const Callee& callee) {
  ir::Builder builder = scene.builder();
  for (unsigned i = 0; i < callee.parameter_count; ++i) {
    const Callee::Parameter& parameter = callee.parameters[i];
    scene.function().parameters.push_back(parameter.shape);
    const ValueId value = builder.Param(i);
    if (!parameter.pointee) {
      Offer(scene, value);
      Observe(scene, value);
      continue;
    }
    const unsigned root =
        AddRoot(scene, {.pointer = builder.DerefCast(value, parameter.modes, parameter.pointee),
                        .function = callee.id,
                        .type = parameter.pointee,
                        .modes = parameter.modes,
                        .given = true});
    Remember(scene, WholeOf(scene, root));
  }
}

void WriteCallee(Scene& scene, Callee& callee, bool halts) {
  const uint32_t work_before = scene.size() + scene.inlined_size;
  ++scene.call_depth;
  OpenFrame(scene, callee.id);
  MakeRoomForRoots(scene);
  ReceiveParameters(scene, callee);
  if (scene.plan.features.HasAll({Feature::kPrivates, Feature::kInitializers}) &&
      scene.plan.stressed.Has(Feature::kPrivates) && scene.random.OneIn(2)) {
    Remember(scene, WholeOf(scene, AddStaticLocal(scene)));
  }
  // It may be called again from code that does run.
  const bool never_runs = std::exchange(scene.never_runs, false);
  EmitStatements(scene, scene.random.OneOf({1, 6, 12, 20}));
  if (scene.plan.required.Has(Feature::kDiscards) && scene.random.OneIn(2)) EmitDiscard(scene);
  ReadBack(scene, /*globals=*/false, scene.size() + 6);
  scene.never_runs = never_runs;
  CloseFrame(scene, halts);
  scene.finished_size += scene.function().body.size();
  --scene.call_depth;
  callee.cost = scene.size() + scene.inlined_size - work_before;
}

void CallNew(Scene& scene) {
  Random& random = scene.random;
  Callee callee{.id = scene.unwritten.back(), .caller = scene.frame().id};
  scene.unwritten.pop_back();
  MakeRoomForRoots(scene);
  // A callee that always halts is called for few inputs.
  const bool halts = scene.Sometimes(Feature::kHalts, 20);
  std::optional<Branch> branch;
  if (halts) branch.emplace(scene, RareCondition(scene));
  Arguments arguments;
  callee.parameter_count = random.Between(scene.Has(Feature::kPointerArguments) ? 1 : 0, 2);
  for (unsigned i = 0; i < callee.parameter_count; ++i) {
    Callee::Parameter& parameter = callee.parameters[i];
    if (scene.Sometimes(Feature::kPointerArguments, 75)) {
      const Place place = PickPointee(scene);
      arguments[i] = Deref(scene, place);
      parameter = {.pointee = place.type, .modes = scene.roots[place.root].modes};
    } else {
      arguments[i] = MakeValue(scene, RandomLeaf(scene));
    }
    parameter.shape = scene.function()[arguments[i].value].shape;
  }
  // The callee's accesses push the arguments out of the recent places, where the caller wants them.
  const auto recent = scene.recent;
  const uint32_t recent_count = scene.recent_count;
  WriteCallee(scene, callee, halts);
  if (random.OneIn(2)) {
    scene.recent = recent;
    scene.recent_count = recent_count;
  }
  callee.first_call =
      scene.builder().Call(callee.id, std::span(arguments).first(callee.parameter_count));
  if (!halts) scene.callees.push_back(callee);
}

// A callee relies on what was defined at its first call, so that call must dominate this one.
void CallAgain(Scene& scene) {
  const size_t age = scene.random.Below(std::min<size_t>(scene.callees.size(), 4));
  const Callee callee = scene.callees[scene.callees.size() - 1 - age];
  const Frame* const owner =
      std::ranges::find(scene.frames.data(), &scene.frame() + 1, callee.caller, &Frame::id);
  if (owner > &scene.frame()) return;
  const uint32_t call = callee.first_call.index();
  if (call < owner->hidden.size() && owner->hidden[call] != 0) return;
  if (scene.inlined_size + callee.cost > scene.plan.size) return;
  Arguments arguments;
  for (unsigned i = 0; i < callee.parameter_count; ++i) {
    const Callee::Parameter& parameter = callee.parameters[i];
    if (!parameter.pointee) {
      arguments[i] = MakeValue(scene, ir::TypeTable::Holding(parameter.shape));
      continue;
    }
    const std::optional<Place> place = PickPointeeLike(scene, parameter.pointee, parameter.modes);
    if (!place) return;
    arguments[i] = Deref(scene, *place);
  }
  scene.inlined_size += callee.cost;
  scene.builder().Call(callee.id, std::span(arguments).first(callee.parameter_count));
}

}  // namespace

void DeclareFunctions(Scene& scene) {
  const uint32_t most = std::max(1U, scene.plan.size / (scene.plan.size < 200 ? 55 : 110));
  const uint32_t count = 1 + (scene.Has(Feature::kCalls) ? scene.random.Between(1, most) : 0);
  scene.shader->Reset(count);
  scene.unwritten.clear();
  for (const ir::FunctionId id : scene.shader->functions.ids()) {
    scene.shader->functions[id].name = "f" + std::to_string(id.index());
    scene.unwritten.push_back(id);
    std::swap(scene.unwritten.back(), scene.random.Pick(scene.unwritten));
  }
  scene.shader->entry = scene.unwritten.back();
  scene.shader->functions[scene.shader->entry].name = "main";
  scene.unwritten.pop_back();
}

void WriteEntryPoint(Scene& scene) {
  OpenFrame(scene, scene.shader->entry);
  if (scene.plan.dense_control) {
    for (uint32_t i = 0; i < scene.plan.variables; ++i) {
      Define(scene, WholeOf(scene, AddVariable(scene, Mode::kFunction, scene.palette.front())));
    }
    // In a loop, each store may reach each load.
    EmitLoop(scene);
  }
  EmitRequiredStatements(scene);
  while (!scene.unwritten.empty()) CallNew(scene);
  if (scene.plan.stressed.Has(Feature::kCalls) && !scene.callees.empty()) CallAgain(scene);
  ReadBack(scene, /*globals=*/true, std::max(scene.plan.size, scene.size() + 14));
  CloseFrame(scene, scene.Sometimes(Feature::kHalts, 10));
}

void EmitCall(Scene& scene) {
  // A halt is not allowed in a continuing part, where inlining would put it.
  if (scene.frame().in_continuing && scene.Has(Feature::kHalts)) return;
  const bool can_add = !scene.unwritten.empty() && scene.call_depth < kMaxCallNesting;
  if (!scene.callees.empty() && (!can_add || scene.random.OneIn(3))) {
    CallAgain(scene);
  } else if (can_add) {
    CallNew(scene);
  }
}

}  // namespace passdiff::fuzz::generate
