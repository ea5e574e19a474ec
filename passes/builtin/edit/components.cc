#include "passes/builtin/edit/components.h"

#include <array>
#include <numeric>
#include <span>

#include "passes/builtin/analysis/places.h"

namespace passdiff::passes::builtin {

ValueId MatchComponents(Builder& builder, ValueId deref, unsigned width) {
  const ValueId index = builder.function().OperandValue(deref, 1);
  std::array<uint64_t, ir::kMaxComponents> numbers;
  std::iota(numbers.begin(), numbers.end(), 0);
  const ValueId all = builder.Const(builder[index].shape.bits, std::span(numbers).first(width));
  return builder.Alu(Op::kIEq, ir::MakeShape(1, width), {ir::Component(index, 0), all});
}

ValueId ExtractComponent(Builder& builder, ValueId vector, ValueId deref) {
  const uint32_t component = IndexOfStep(builder.shader(), builder.function(), deref);
  if (component != kAnyIndex) return builder.Extract(vector, component);
  const ir::Shape shape = builder[vector].shape;
  const ValueId matches = MatchComponents(builder, deref, shape.components);
  ValueId value = vector;
  for (unsigned i = 1; i < shape.components; ++i) {
    value =
        builder.Alu(Op::kBcsel, ir::MakeShape(shape.bits),
                    {ir::Component(matches, i), ir::Component(vector, i), ir::Component(value, 0)});
  }
  return value;
}

}  // namespace passdiff::passes::builtin
