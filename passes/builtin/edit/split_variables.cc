#include "passes/builtin/edit/split_variables.h"

#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "ir/deref.h"
#include "ir/edit.h"
#include "passes/builtin/edit/copies.h"
#include "passes/builtin/edit/rewrite.h"

namespace passdiff::passes::builtin {
namespace {

// The way from a variable to one piece, with kAnyIndex for each level that wraps it.
using Choices = std::span<const uint32_t>;

class VariableSplitter {
 public:
  VariableSplitter(Shader& shader, const Usage& usage, const Splits& splits)
      : shader_(shader), types_(shader.types), usage_(usage), splits_(splits) {}

  void Run() {
    for (const VariableId id : splits_.ids()) {
      uint64_t budget = kMaxUnrolledScalars;
      choices_.clear();
      if (splits_[id].struct_depth != 0) DeclareMembers(id, shader_.variables[id].type, budget);
    }
    for (const FunctionId function : shader_.functions.ids()) {
      Rewriter rewriter(shader_, function);
      Sweep(rewriter, function,
            [&](ValueId id) { return MoveAccess(rewriter, usage_.places(function), id); });
    }
    IdVector<VariableId, bool> erase(shader_.variables.size());
    for (const VariableId id : splits_.ids()) erase[id] = IsSplit(id);
    ir::EraseVariables(shader_, erase);
  }

 private:
  bool IsSplit(VariableId id) const { return id && splits_[id]; }

  // kUnroll at a level that tells pieces apart, kWildcard at one that wraps them, kStop in a piece.
  Descent RoleOf(VariableId id, unsigned depth, TypeId type) const {
    if (!IsSplit(id)) return Descent::kStop;
    const Split& split = splits_[id];
    const uint64_t levels = depth < 64 ? split.array_levels >> depth : 0;
    if (levels != 0) return (levels & 1) != 0 ? Descent::kUnroll : Descent::kWildcard;
    if (depth >= split.struct_depth || !types_[types_.WithoutArrays(type)].is_struct()) {
      return Descent::kStop;
    }
    return types_[type].is_struct() ? Descent::kUnroll : Descent::kWildcard;
  }

  // Nesting can multiply the members beyond reason. Those past the budget are declared on demand.
  void DeclareMembers(VariableId id, TypeId type, uint64_t& budget) {
    const Descent role = RoleOf(id, choices_.size(), type);
    if (role == Descent::kStop) {
      PieceOf(id);
      if (shader_.variables[id].members.empty()) --budget;
      return;
    }
    if (types_[type].scalar_count == 0) return;
    const uint32_t count = role == Descent::kUnroll ? types_[type].length : 1;
    for (uint32_t i = 0; i < count && budget != 0; ++i) {
      choices_.push_back(role == Descent::kUnroll ? i : kAnyIndex);
      DeclareMembers(id, types_.Child(type, i), budget);
      choices_.pop_back();
    }
  }

  bool MoveAccess(Rewriter& rewriter, const Places& places, ValueId id) {
    const Function& old = rewriter.old();
    const Instruction& in = old[id];
    if (IsDeref(in.op) || !ir::IsPlainDerefUse(in.op, 0)) return false;
    const VariableId first = places[old.OperandValue(id, 0)].variable;
    if (in.op != Op::kCopy) {
      if (!IsSplit(first)) return false;
      const ValueId deref = Redirect(rewriter, first, rewriter.Map(old.OperandValue(id, 0)));
      const ValueId access = rewriter.Keep(id);
      rewriter.function().Operands(access).front() = deref;
      return true;
    }
    const VariableId second = places[old.OperandValue(id, 1)].variable;
    if (!IsSplit(first) && !IsSplit(second)) return false;
    SplitCopy(
        rewriter, places, id,
        [&](VariableId side, unsigned depth, TypeId type) { return RoleOf(side, depth, type); },
        [&](ValueId destination, ValueId source) {
          destination = Redirect(rewriter, first, destination);
          rewriter.Copy(destination, Redirect(rewriter, second, source), in.access,
                        in.source_access);
        });
    return true;
  }

  // The same place as `deref`, in the piece that holds it.
  ValueId Redirect(Builder& builder, VariableId id, ValueId deref) {
    if (!IsSplit(id)) return deref;
    ir::PathOf(builder.function(), deref, path_);
    choices_.clear();
    for (unsigned depth = 0;; ++depth) {
      const Descent role = RoleOf(id, depth, builder[path_[depth]].type);
      if (role == Descent::kStop) break;
      choices_.push_back(role == Descent::kUnroll
                             ? IndexOfStep(shader_, builder.function(), path_[depth + 1])
                             : kAnyIndex);
    }
    deref = builder.DerefVar(PieceOf(id));
    for (size_t depth = 0; depth + 1 < path_.size(); ++depth) {
      if (depth < choices_.size() && choices_[depth] != kAnyIndex) continue;
      deref = RepeatStep(builder, deref, path_[depth + 1]);
    }
    return deref;
  }

  VariableId PieceOf(VariableId id) {
    VariableId& piece = pieces_[{id, choices_}];
    if (!piece) piece = shader_.variables.Add(MakePiece(shader_.variables[id]));
    return piece;
  }

  Variable MakePiece(const Variable& whole) {
    const bool is_temporary = ir::kTemporaryModes.Has(whole.mode());
    Variable piece{.name = whole.name,
                   .function = whole.function,
                   .decorations = is_temporary ? whole.decorations : whole.members[choices_.back()],
                   .initializer = {.kind = whole.initializer.kind}};
    if (is_temporary) piece.decorations.qualifiers -= ir::Qualifier::kCompact;
    piece.type = Describe(whole.type, choices_, piece.name);
    if (whole.initializer.kind == ir::Initializer::Kind::kConstant) {
      Gather(whole.type, choices_, whole.initializer.scalars, piece.initializer.scalars);
    }
    return piece;
  }

  // Returns the piece's type, and extends `name`.
  TypeId Describe(TypeId type, Choices choices, std::string& name) {
    if (choices.empty()) return type;
    const uint32_t index = choices.front();
    if (types_[type].is_struct()) {
      name.append(".").append(types_.Members(type)[index].name);
    } else {
      name.append("[").append(index == kAnyIndex ? "*" : std::to_string(index)).append("]");
    }
    const TypeId inner = Describe(types_.Child(type, index), choices.subspan(1), name);
    return index == kAnyIndex ? types_.Array(inner, types_[type].length) : inner;
  }

  void Gather(TypeId type, Choices choices, std::span<const uint64_t> from,
              std::vector<uint64_t>& to) const {
    if (choices.empty()) {
      to.insert(to.end(), from.begin(), from.begin() + types_[type].scalar_count);
      return;
    }
    const bool wraps = choices.front() == kAnyIndex;
    const uint32_t end = wraps ? types_[type].length : choices.front() + 1;
    for (uint32_t i = wraps ? 0 : choices.front(); i < end; ++i) {
      Gather(types_.Child(type, i), choices.subspan(1),
             from.subspan(types_.ChildScalarIndex(type, i)), to);
    }
  }

  Shader& shader_;
  ir::TypeTable& types_;
  const Usage& usage_;
  const Splits& splits_;
  std::map<std::pair<VariableId, std::vector<uint32_t>>, VariableId> pieces_;
  std::vector<uint32_t> choices_;  // Of the piece at hand.
  std::vector<ValueId> path_;
};

}  // namespace

bool MaySplit(const VariableUsage& usage) { return !usage.escapes() && !usage.has_huge_copy; }

unsigned CountArrayLevels(const ir::TypeTable& types, TypeId type) {
  unsigned levels = 0;
  for (; types[type].is_array(); type = types[type].element) ++levels;
  return levels;
}

bool SplitVariables(Shader& shader, const Usage& usage, const Splits& splits) {
  if (!AnyOf(splits)) return false;
  VariableSplitter(shader, usage, splits).Run();
  return true;
}

}  // namespace passdiff::passes::builtin
