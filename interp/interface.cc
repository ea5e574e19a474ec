#include "interp/interface.h"

#include <algorithm>

namespace passdiff::interp {
namespace {

using ir::Qualifier;

ir::Slot FirstSlot(const ir::Decorations& decorations) {
  if (decorations.builtin != ir::Builtin::kNone) {
    return {ir::Space::kBuiltin, 0, static_cast<uint32_t>(decorations.builtin)};
  }
  return {ir::Space::kLocation, 0, static_cast<uint32_t>(decorations.location)};
}

// Hands out the words of one variable or member, leaf by leaf.
class WordLister {
 public:
  WordLister(const ir::TypeTable& types, ir::VariableId variable,
             const ir::Decorations& decorations, std::vector<InterfaceWord>& words)
      : types_(types),
        words_(words),
        first_{.slot = FirstSlot(decorations),
               .origin = FirstSlot(decorations).index * 4 + decorations.component,
               .variable = variable,
               .fetches_framebuffer = decorations.qualifiers.Has(Qualifier::kFramebufferFetch)},
        by_location_(first_.slot.space == ir::Space::kLocation),
        packed_(!by_location_ || decorations.qualifiers.Has(Qualifier::kCompact)),
        component_(by_location_ ? decorations.component : 0),
        next_(component_) {}

  void AddAll(ir::TypeId id, uint32_t offset) {
    types_.ForEachLeaf(
        id, [this](ir::TypeId leaf, uint32_t at) { AddLeaf(types_[leaf], at); }, offset);
  }

  void AddMember(ir::TypeId id, uint32_t offset, uint32_t member) {
    if (!types_[id].is_array()) {
      AddAll(types_.Child(id, member), offset + types_.ChildOffset(id, member));
      return;
    }
    for (uint32_t i = 0; i < types_[id].length; ++i) {
      AddMember(types_[id].element, offset + types_.ChildOffset(id, i), member);
    }
  }

 private:
  void AddLeaf(const ir::Type& leaf, uint32_t offset) {
    const unsigned bytes = ir::BytesOf(leaf.scalar);
    for (uint32_t i = 0; i < leaf.length; ++i) {
      for (unsigned half = 0; half < bytes; half += 4, ++next_) {
        InterfaceWord& word = words_.emplace_back(first_);
        word.slot.index += by_location_ ? next_ / 4 : 0;
        word.word = by_location_ ? next_ % 4 : next_;
        word.offset = offset + i * leaf.step + half;
        word.bytes = static_cast<uint8_t>(std::min(bytes, 4U));
        word.is_bool = leaf.scalar == ir::Scalar::kBool;
      }
    }
    if (!packed_) next_ = (next_ + 3) / 4 * 4 + component_;
  }

  const ir::TypeTable& types_;
  std::vector<InterfaceWord>& words_;
  InterfaceWord first_;
  bool by_location_;
  bool packed_;  // A leaf does not start a new location.
  uint32_t component_;
  uint32_t next_;  // In words from the start of the first slot.
};

Declaration Declare(const ir::Decorations& decorations) {
  constexpr ir::Qualifiers kLinked = {Qualifier::kCentroid, Qualifier::kSample,
                                      Qualifier::kInvariant};
  return {.is_output = decorations.mode == ir::Mode::kOutput,
          .slot = FirstSlot(decorations),
          .word = decorations.component,
          .traits = static_cast<uint32_t>(decorations.mode) |
                    static_cast<uint32_t>(decorations.interpolation) << 8 |
                    uint32_t{(decorations.qualifiers & kLinked).bits()} << 16};
}

}  // namespace

void ListInterfaceWords(const ir::Shader& shader, ir::VariableId id,
                        std::vector<InterfaceWord>& words) {
  const ir::Variable& variable = shader.variables[id];
  if (variable.members.empty()) {
    WordLister(shader.types, id, variable.decorations, words).AddAll(variable.type, 0);
  }
  for (uint32_t member = 0; member < variable.members.size(); ++member) {
    WordLister(shader.types, id, variable.members[member], words)
        .AddMember(variable.type, 0, member);
  }
}

void ListDeclarations(const ir::Shader& shader, std::vector<Declaration>& declarations) {
  declarations.clear();
  for (const ir::Variable& variable : shader.variables) {
    if (!ir::kInterfaceModes.Has(variable.mode())) continue;
    if (variable.members.empty()) declarations.push_back(Declare(variable.decorations));
    for (const ir::Decorations& member : variable.members) declarations.push_back(Declare(member));
  }
  std::ranges::sort(declarations);
}

}  // namespace passdiff::interp
