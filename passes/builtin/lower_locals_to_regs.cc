// Turns locals into registers. Each member gets its own, and all the arrays above it become one
// register array, reached by a constant base and a dynamic offset.
//
//   local {vec2[4] v}[3] s                  r = decl_reg vec2[12]
//   store s[2].v[i], a            =>        store_reg_indirect r, a, i, base 8
//
// Initializers and copies become stores first. A local that escapes or has an atomic stays.
#include <unordered_map>
#include <vector>

#include "ir/bits.h"
#include "ir/deref.h"
#include "ir/edit.h"
#include "passes/builtin/analysis/usage.h"
#include "passes/builtin/edit/components.h"
#include "passes/builtin/edit/copies.h"
#include "passes/builtin/edit/initializers.h"
#include "passes/builtin/edit/rewrite.h"
#include "passes/builtin/passes.h"

namespace passdiff::passes::builtin {
namespace {

using Chosen = IdVector<VariableId, bool>;

Chosen ChooseVariables(const Shader& shader, const Usage& usage) {
  Chosen chosen(shader.variables.size());
  for (const VariableId id : chosen.ids()) {
    const Variable& variable = shader.variables[id];
    chosen[id] = variable.function && !usage[id].escapes() && !usage[id].needs_memory &&
                 !usage[id].has_huge_copy && !HasHugeInitializer(shader, variable);
  }
  return chosen;
}

bool IsChosen(const Chosen& chosen, const Place& place) {
  return place.variable && chosen[place.variable];
}

void LeaveOnlyLoadsAndStores(Shader& shader, FunctionId function, const Places& places,
                             const Chosen& chosen, const std::vector<VariableId>& locals) {
  Rewriter rewriter(shader, function);
  const Function& old = rewriter.old();
  for (const VariableId id : locals) {
    if (shader.variables[id].initializer) LowerInitializer(rewriter, id);
  }
  Sweep(rewriter, function, [&](ValueId id) {
    if (old[id].op != Op::kCopy || !(IsChosen(chosen, places[old.OperandValue(id, 0)]) ||
                                     IsChosen(chosen, places[old.OperandValue(id, 1)]))) {
      return false;
    }
    LowerCopy(rewriter, places, id);
    return true;
  });
}

class RegisterLowering {
 public:
  RegisterLowering(Shader& shader, FunctionId function, const Chosen& chosen)
      : shader_(shader),
        function_(function),
        places_(FindPlaces(shader, shader.functions[function])),
        rewriter_(shader, function),
        old_(rewriter_.old()),
        register_of_(old_.body.size()) {
    for (const ValueId id : old_.body.ids()) {
      if (old_[id].op != Op::kLoad && old_[id].op != Op::kStore) continue;
      const ValueId deref = old_.OperandValue(id, 0);
      if (IsChosen(chosen, places_[deref])) register_of_[id] = Declare(deref);
    }
  }

  void Run() {
    Sweep(rewriter_, function_, [&](ValueId id) {
      if (register_of_[id]) Lower(id);
      return bool{register_of_[id]};
    });
  }

 private:
  // A member is told from the others by where its first element starts.
  ValueId Declare(ValueId deref) {
    ir::TypeTable& types = shader_.types;
    ir::PathOf(old_, WithoutComponent(shader_, old_, deref), path_);
    uint32_t first_scalar = 0;
    uint32_t length = 1;
    bool is_array = false;
    for (size_t i = 1; i < path_.size(); ++i) {
      const TypeId whole = old_[path_[i - 1]].type;
      if (types[whole].is_struct()) {
        first_scalar += types.ChildScalarIndex(whole, old_[path_[i]].index);
      } else {
        length *= types[whole].length;
        is_array = true;
      }
    }
    ValueId& reg = registers_[uint64_t{places_[deref].variable.index()} << 32 | first_scalar];
    if (!reg) {
      const TypeId leaf = ir::TypeTable::Holding(types[old_[path_.back()].type].shape());
      reg = rewriter_.Add({.op = Op::kDeclReg,
                           .shape = ir::MakeShape(32),
                           .type = is_array ? types.Array(leaf, length) : leaf});
    }
    return reg;
  }

  Offset ElementOf(ValueId leaf) {
    ir::PathOf(rewriter_.function(), leaf, path_);
    Offset element;
    uint32_t scale = 1;
    for (size_t i = path_.size() - 1; i > 0; --i) {
      if (rewriter_[path_[i]].op == Op::kDerefStruct) continue;
      element.AddIndex(rewriter_, path_[i], scale);
      scale *= shader_.types[rewriter_[path_[i - 1]].type].length;
    }
    return element;
  }

  ValueId Load(ValueId reg, const Offset& element, ir::Shape shape) {
    Instruction load{.op = Op::kLoadReg, .shape = shape, .base = element.constant};
    if (!element.dynamic) return rewriter_.Add(load, {reg});
    load.op = Op::kLoadRegIndirect;
    return rewriter_.Add(load, {reg, element.dynamic});
  }

  void Store(ValueId reg, const Offset& element, ValueId value, uint16_t write_mask) {
    Instruction store{.op = Op::kStoreReg, .write_mask = write_mask, .base = element.constant};
    if (!element.dynamic) {
      rewriter_.Add(store, {reg, value});
      return;
    }
    store.op = Op::kStoreRegIndirect;
    rewriter_.Add(store, {reg, value, element.dynamic});
  }

  void Lower(ValueId id) {
    const ValueId reg = register_of_[id];
    const ValueId deref = rewriter_.Map(old_.OperandValue(id, 0));
    const ValueId leaf = WithoutComponent(shader_, rewriter_.function(), deref);
    const ir::Shape shape = shader_.types[rewriter_[leaf].type].shape();
    const Offset element = ElementOf(leaf);
    if (old_[id].op == Op::kLoad) {
      const ValueId vector = Load(reg, element, shape);
      rewriter_.Replace(id, leaf == deref ? vector : ExtractComponent(rewriter_, vector, deref));
      return;
    }
    ValueId value = rewriter_.Map(old_.OperandValue(id, 1));
    uint16_t write_mask = old_[id].write_mask;
    if (leaf != deref) {
      const uint32_t component = IndexOfStep(shader_, rewriter_.function(), deref);
      if (component != kAnyIndex) {
        value = rewriter_.Alu(Op::kMov, shape, {ir::Component(value, 0)});
        write_mask <<= component;
      } else {
        value = rewriter_.Alu(Op::kBcsel, shape,
                              {MatchComponents(rewriter_, deref, shape.components),
                               ir::Component(value, 0), Load(reg, element, shape)});
        write_mask *= ir::LowBits(shape.components);
      }
    }
    Store(reg, element, value, write_mask);
  }

  Shader& shader_;
  FunctionId function_;
  const Places places_;
  Rewriter rewriter_;
  const Function& old_;
  IdVector<ValueId, ValueId> register_of_;  // For each load and store that goes.
  std::unordered_map<uint64_t, ValueId> registers_;
  std::vector<ValueId> path_;
};

}  // namespace

bool CanLowerLocalsToRegs(const Shader& shader) {
  return AnyOf(ChooseVariables(shader, Usage(shader)));
}

bool LowerLocalsToRegs(Shader& shader) {
  const Usage usage(shader);
  const Chosen chosen = ChooseVariables(shader, usage);
  if (!AnyOf(chosen)) return false;

  IdVector<FunctionId, std::vector<VariableId>> locals(shader.functions.size());
  for (const VariableId id : chosen.ids()) {
    if (chosen[id]) locals[shader.variables[id].function].push_back(id);
  }
  for (const FunctionId id : locals.ids()) {
    if (locals[id].empty()) continue;
    LeaveOnlyLoadsAndStores(shader, id, usage.places(id), chosen, locals[id]);
    RegisterLowering(shader, id, chosen).Run();
  }
  ir::EraseVariables(shader, chosen);
  return true;
}

}  // namespace passdiff::passes::builtin
