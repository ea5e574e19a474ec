#include "passes/builtin/edit/initializers.h"

#include <span>
#include <utility>

namespace passdiff::passes::builtin {
namespace {

void StoreLeaves(Builder& builder, ValueId deref, const ir::Initializer& initializer,
                 uint32_t& next_scalar) {
  const ir::Type& type = builder.shader().types[builder[deref].type];
  if (type.is_leaf()) {
    builder.Store(deref, InitialValue(builder, initializer, next_scalar, type.shape()));
    next_scalar += type.length;
    return;
  }
  for (uint32_t i = 0; i < type.length && type.scalar_count != 0; ++i) {
    StoreLeaves(builder, builder.DerefChild(deref, i), initializer, next_scalar);
  }
}

}  // namespace

ValueId InitialValue(Builder& builder, const ir::Initializer& initializer, uint32_t first_scalar,
                     ir::Shape shape) {
  switch (initializer.kind) {
    case ir::Initializer::Kind::kNull:
      return builder.Splat(shape, 0);
    case ir::Initializer::Kind::kConstant:
      return builder.Const(shape.bits,
                           std::span(initializer.scalars).subspan(first_scalar, shape.components));
    case ir::Initializer::Kind::kPointer:
      return builder.DerefVar(initializer.pointee);
    case ir::Initializer::Kind::kNone:
      break;
  }
  return builder.Undef(shape);
}

void LowerInitializer(Builder& builder, VariableId id) {
  Variable& variable = builder.shader().variables[id];
  const ir::Initializer initializer = std::exchange(variable.initializer, {});
  variable.decorations.qualifiers -= ir::Qualifier::kReadOnly;
  uint32_t next_scalar = 0;
  StoreLeaves(builder, builder.DerefVar(id), initializer, next_scalar);
}

}  // namespace passdiff::passes::builtin
