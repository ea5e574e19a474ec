// Reductions of the numbers in constants, initializers and inputs.
#include <algorithm>

#include "fuzz/reduce/cost.h"
#include "fuzz/reduce/reductions.h"
#include "ir/bits.h"

namespace passdiff::fuzz {
namespace {

// Calls `change(number, bits)` for each number, and writes what it returns to the copy. It may
// return another number only after it has taken an opportunity.
template <typename Change>
void ChangeNumbers(Draft& draft, const Change& change) {
  ForEachInstruction(draft.shader(), [&](const Place& place) {
    if (place.in.op != ir::Op::kConst) return;
    const std::span<const uint64_t> old = place.function.Literals(place.id);
    std::vector<uint64_t> literals(old.begin(), old.end());
    for (uint64_t& literal : literals) literal = change(literal, place.in.shape.bits);
    if (std::ranges::equal(literals, old)) return;
    Patch& patch = draft.patch(place);
    patch.Replace(place.id, patch.Constant(place.in.shape.bits, literals));
  });
  for (const ir::VariableId id : draft.shader().variables.ids()) {
    const ir::Variable& variable = draft.shader().variables[id];
    if (variable.initializer.scalars.empty()) continue;
    size_t next = 0;
    draft.shader().types.ForEachLeaf(variable.type, [&](ir::TypeId leaf, uint32_t /*offset*/) {
      const ir::Shape shape = draft.shader().types[leaf].shape();
      for (const size_t end = next + shape.components; next < end; ++next) {
        const uint64_t old = variable.initializer.scalars[next];
        const uint64_t number = change(old, shape.bits) & ir::LowBits(shape.bits);
        if (number != old) draft.edited_shader().variables[id].initializer.scalars[next] = number;
      }
    });
  }
  if (draft.best().inputs.vectors.size() != 1) return;
  const std::vector<ir::SlotWords>& given = draft.best().inputs.vectors[0].given;
  for (size_t slot = 0; slot < given.size(); ++slot) {
    for (size_t i = 0; i < given[slot].words.size(); ++i) {
      const auto word = static_cast<uint32_t>(change(given[slot].words[i], 32));
      if (word != given[slot].words[i])
        draft.edited().inputs.vectors[0].given[slot].words[i] = word;
    }
  }
}

uint64_t FloatOne(unsigned bits) {
  return bits == 16 ? 0x3c00 : bits == 32 ? 0x3f80'0000 : 0x3ff0'0000'0000'0000;
}

}  // namespace

void ShareConstants(Draft& draft) {
  if (!draft.Take()) return;
  ForEachInstruction(draft.shader(), [&](const Place& place) {
    if (place.in.op == ir::Op::kConst) draft.patch(place).ConstantFor(place.id);
  });
}

void ZeroNumbers(Draft& draft) {
  ChangeNumbers(draft, [&](uint64_t number, unsigned /*bits*/) {
    return number != 0 && draft.Take() ? 0 : number;
  });
}

// For numbers that only have to differ.
void CountUpNumbers(Draft& draft) {
  constexpr uint64_t kLargest = 99;
  uint64_t next = 0;
  ChangeNumbers(draft, [&](uint64_t number, unsigned /*bits*/) {
    return number > kLargest && draft.Take() ? next++ % kLargest + 1 : number;
  });
}

void LowerNumber(Draft& draft) {
  // Beyond this, a table stays as the reductions in chunks have left it.
  constexpr uint32_t kMostOpportunities = 256;
  ChangeNumbers(draft, [&](uint64_t number, unsigned bits) {
    if (draft.opportunities() > kMostOpportunities) return number;
    for (const uint64_t lower :
         {uint64_t{1}, uint64_t{2}, FloatOne(bits), number / 2, number - 1}) {
      const bool is_step = number < 256 || lower <= 2 || lower == FloatOne(bits);
      const bool fits = lower <= ir::LowBits(bits);
      if (is_step && fits && CostOfNumber(lower) < CostOfNumber(number) && draft.Take())
        return lower;
    }
    return number;
  });
}

}  // namespace passdiff::fuzz
