// Gives inputs and outputs private stand-ins. Inputs are copied in at the top of the entry point,
// and outputs are copied out at its returns, at its end, and at every halt.
//
//   store out[i], load in         =>        copy "in@temp", in
//                                           store "out@temp"[i], load "in@temp"
//                                           copy out, "out@temp"
//
// Interpolation still reads the input, and a framebuffer-fetch output is copied in as well. A
// variable that escapes stays, and so does one that nothing but such copies touches.
#include <utility>
#include <vector>

#include "ir/deref.h"
#include "passes/builtin/analysis/usage.h"
#include "passes/builtin/edit/rewrite.h"
#include "passes/builtin/passes.h"

namespace passdiff::passes::builtin {
namespace {

// A demote changes this input, so an early copy would be stale.
bool TellsHelpers(const Variable& variable) {
  return AnyDecorations(variable, [](const ir::Decorations& decorations) {
    return decorations.builtin == ir::Builtin::kHelperInvocation;
  });
}

// An input, or an output block with a member of another mode.
bool IsFedFromOutside(const Variable& variable) {
  return AnyDecorations(variable, [](const ir::Decorations& decorations) {
    return decorations.mode != Mode::kOutput;
  });
}

bool IsExit(Op op, bool in_entry) { return op == Op::kHalt || (in_entry && op == Op::kReturn); }

// Marks the variables that are accessed other than by whole copies at the entry and at the exits.
void MarkAccessed(const Function& function, const Places& places, bool is_entry,
                  IdVector<VariableId, bool>& accessed) {
  const auto is_whole_copying = [&](size_t i) {
    const Op op = function[ValueId(i)].op;
    return op == Op::kDerefVar || op == Op::kCopy;
  };
  size_t prologue_end = 0;
  while (is_entry && prologue_end < places.size() && is_whole_copying(prologue_end)) ++prologue_end;
  bool in_epilogue = is_entry;
  for (size_t i = places.size(); i-- > 0;) {
    const ValueId id(i);
    const Op op = function[id].op;
    in_epilogue = IsExit(op, is_entry) || (in_epilogue && is_whole_copying(i));
    if (IsDeref(op) || IsInterpolation(op)) continue;
    for (unsigned operand = 0; operand < function[id].operand_count; ++operand) {
      const Place& place = places[function.OperandValue(id, operand)];
      const bool at_boundary = place.depth == 0 && (operand == 0 ? in_epilogue : i < prologue_end);
      if (place.variable && !at_boundary) accessed[place.variable] = true;
    }
  }
}

IdVector<VariableId, bool> ChooseVariables(const Shader& shader, const Usage& usage, Modes modes) {
  IdVector<VariableId, bool> chosen(shader.variables.size());
  for (const FunctionId id : shader.functions.ids()) {
    MarkAccessed(shader.functions[id], usage.places(id), id == shader.entry, chosen);
  }
  for (const VariableId id : chosen.ids()) {
    const Variable& variable = shader.variables[id];
    if (!modes.Has(variable.mode()) || usage[id].escapes() || TellsHelpers(variable)) {
      chosen[id] = false;
    }
  }
  return chosen;
}

class IoLowering {
 public:
  IoLowering(Shader& shader, const Usage& usage)
      : shader_(shader), usage_(usage), temporaries_(shader.variables.size()) {}

  void AddTemporary(VariableId id) {
    Variable& variable = shader_.variables[id];
    if (variable.mode() == Mode::kOutput) copied_out_.push_back(id);
    const bool is_set = IsFetched(variable) || IsFedFromOutside(variable);
    if (is_set) copied_in_.push_back(id);
    temporaries_[id] = shader_.variables.Add(
        {.name = variable.name + "@temp",
         .type = variable.type,
         .decorations = {.mode = Mode::kPrivate},
         .initializer = is_set ? ir::Initializer() : std::exchange(variable.initializer, {})});
  }

  void Lower(FunctionId function) {
    const bool is_entry = function == shader_.entry;
    Rewriter rewriter(shader_, function);
    const Function& old = rewriter.old();
    if (is_entry) CopyIn(rewriter);
    Sweep(rewriter, function, [&](ValueId id) {
      if (IsExit(old[id].op, is_entry)) CopyOut(rewriter);
      return Redirect(rewriter, usage_.places(function), id);
    });
    if (is_entry && !rewriter.EndsInJump()) CopyOut(rewriter);
  }

 private:
  void CopyIn(Builder& builder) const {
    for (const VariableId id : copied_in_) {
      builder.Copy(builder.DerefVar(temporaries_[id]), builder.DerefVar(id));
    }
  }

  void CopyOut(Builder& builder) const {
    for (const VariableId id : copied_out_) {
      builder.Copy(builder.DerefVar(id), builder.DerefVar(temporaries_[id]));
    }
  }

  bool Redirect(Rewriter& rewriter, const Places& places, ValueId id) {
    const Function& old = rewriter.old();
    const bool interpolates = IsInterpolation(old[id].op);
    const ValueId deref = interpolates ? old.OperandValue(id, 0) : id;
    const VariableId variable = places[deref].variable;
    if (!variable || !temporaries_[variable]) return false;

    if (interpolates) {
      ir::PathOf(rewriter.function(), rewriter.Map(deref), path_);
      ValueId input = rewriter.DerefVar(variable);
      for (size_t i = 1; i < path_.size(); ++i) input = RepeatStep(rewriter, input, path_[i]);
      const ValueId read = rewriter.Keep(id);
      rewriter.function().Operands(read).front() = input;
    } else {
      Instruction& moved = rewriter[rewriter.Keep(id)];
      moved.modes = Mode::kPrivate;
      if (moved.op == Op::kDerefVar) moved.index = temporaries_[variable].index();
    }
    return true;
  }

  Shader& shader_;
  const Usage& usage_;
  IdVector<VariableId, VariableId> temporaries_;
  std::vector<VariableId> copied_in_;
  std::vector<VariableId> copied_out_;
  std::vector<ValueId> path_;
};

}  // namespace

bool CanLowerIoVarsToTemporaries(const Shader& shader, Modes modes) {
  return AnyOf(ChooseVariables(shader, Usage(shader), modes));
}

bool LowerIoVarsToTemporaries(Shader& shader, Modes modes) {
  const Usage usage(shader);
  const IdVector<VariableId, bool> chosen = ChooseVariables(shader, usage, modes);
  if (!AnyOf(chosen)) return false;

  IoLowering lowering(shader, usage);
  for (const VariableId id : chosen.ids()) {
    if (chosen[id]) lowering.AddTemporary(id);
  }
  for (const FunctionId function : shader.functions.ids()) lowering.Lower(function);
  return true;
}

}  // namespace passdiff::passes::builtin
