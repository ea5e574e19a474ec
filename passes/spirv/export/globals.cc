// Declarations: global variables and their decorations.

#include <fmt/core.h>

#include <algorithm>

#include "ir/names.h"
#include "passes/spirv/export/declarations.h"
#include "passes/spirv/export/export.h"

namespace passdiff::passes::spirv {
namespace {

using ir::Builtin;
using ir::Mode;
using ir::Qualifier;

struct BuiltinRow {
  Builtin builtin;
  spv::BuiltIn spirv;
  spv::Capability capability = spv::CapabilityShader;
};

constexpr BuiltinRow kBuiltins[] = {
    {Builtin::kPosition, spv::BuiltInPosition},
    {Builtin::kPointSize, spv::BuiltInPointSize},
    {Builtin::kClipDistance, spv::BuiltInClipDistance, spv::CapabilityClipDistance},
    {Builtin::kCullDistance, spv::BuiltInCullDistance, spv::CapabilityCullDistance},
    {Builtin::kLayer, spv::BuiltInLayer, spv::CapabilityGeometry},
    {Builtin::kViewportIndex, spv::BuiltInViewportIndex, spv::CapabilityMultiViewport},
    {Builtin::kPrimitiveId, spv::BuiltInPrimitiveId, spv::CapabilityGeometry},
    {Builtin::kFragCoord, spv::BuiltInFragCoord},
    {Builtin::kPointCoord, spv::BuiltInPointCoord},
    {Builtin::kFrontFacing, spv::BuiltInFrontFacing},
    {Builtin::kFragDepth, spv::BuiltInFragDepth},
    {Builtin::kSampleId, spv::BuiltInSampleId, spv::CapabilitySampleRateShading},
    {Builtin::kSamplePosition, spv::BuiltInSamplePosition, spv::CapabilitySampleRateShading},
    {Builtin::kSampleMask, spv::BuiltInSampleMask},
    {Builtin::kHelperInvocation, spv::BuiltInHelperInvocation},
    {Builtin::kVertexIndex, spv::BuiltInVertexIndex},
    {Builtin::kInstanceIndex, spv::BuiltInInstanceIndex},
    {Builtin::kBaseVertex, spv::BuiltInBaseVertex, spv::CapabilityDrawParameters},
    {Builtin::kBaseInstance, spv::BuiltInBaseInstance, spv::CapabilityDrawParameters},
    {Builtin::kDrawIndex, spv::BuiltInDrawIndex, spv::CapabilityDrawParameters},
    {Builtin::kViewIndex, spv::BuiltInViewIndex, spv::CapabilityMultiView},
    {Builtin::kLocalInvocationId, spv::BuiltInLocalInvocationId},
    {Builtin::kLocalInvocationIndex, spv::BuiltInLocalInvocationIndex},
    {Builtin::kGlobalInvocationId, spv::BuiltInGlobalInvocationId},
    {Builtin::kWorkgroupId, spv::BuiltInWorkgroupId},
    {Builtin::kNumWorkgroups, spv::BuiltInNumWorkgroups},
    {Builtin::kSubgroupSize, spv::BuiltInSubgroupSize, spv::CapabilityGroupNonUniform},
    {Builtin::kSubgroupInvocation, spv::BuiltInSubgroupLocalInvocationId,
     spv::CapabilityGroupNonUniform},
};

spv::StorageClass StorageOf(const ir::Variable& variable) {
  switch (variable.mode()) {
    case Mode::kFunction:
      return spv::StorageClassFunction;
    case Mode::kPrivate:
      return spv::StorageClassPrivate;
    case Mode::kInput:
    case Mode::kSystemValue:
      return spv::StorageClassInput;
    case Mode::kOutput:
      return spv::StorageClassOutput;
    case Mode::kUniform:
      return variable.initializer ? spv::StorageClassPrivate : spv::StorageClassUniform;
    case Mode::kPushConstant:
      return spv::StorageClassPushConstant;
    case Mode::kUniformBuffer:
      return spv::StorageClassUniform;
    case Mode::kBuffer:
      return spv::StorageClassStorageBuffer;
    case Mode::kShared:
      return spv::StorageClassWorkgroup;
    default:
      throw Inexpressible(fmt::format("{} memory", ir::NameOf(variable.mode())));
  }
}

// Whether the outside world, or another variable, finds its contents by byte offset.
bool IsBlockOfBytes(const ir::Variable& variable) {
  constexpr ir::Modes kModes = {Mode::kPushConstant, Mode::kUniformBuffer, Mode::kBuffer};
  if (variable.mode() == Mode::kUniform) return !variable.initializer;
  return kModes.Has(variable.mode()) || variable.decorations.qualifiers.Has(Qualifier::kAliased);
}

// Calls `visit` with the scalar of each different leaf.
template <typename Visit>
void ForEachScalar(const ir::TypeTable& types, ir::TypeId id, const Visit& visit) {
  id = types.WithoutArrays(id);
  if (!types[id].is_struct()) return visit(types[id].scalar);
  for (const ir::Member& member : types.Members(id)) ForEachScalar(types, member.type, visit);
}

}  // namespace

bool Declarations::HasBools(ir::TypeId type) const {
  bool found = false;
  ForEachScalar(shader_.types, type,
                [&](ir::Scalar scalar) { found |= scalar == ir::Scalar::kBool; });
  return found;
}

TypeForm Declarations::FormOf(ir::VariableId id) const {
  const ir::Variable& variable = shader_.variables[id];
  const ir::Type& type = shader_.types[variable.type];
  if (IsBlockOfBytes(variable)) {
    const bool is_block =
        variable.mode() != Mode::kUniform &&
        (type.is_struct() || shader_.types[shader_.types.WithoutArrays(variable.type)].is_block);
    return {variable.type, true, is_block ? id : ir::VariableId()};
  }
  if (!variable.members.empty()) return {variable.type, false, id};
  return {variable.type, type.has_layout && !type.is_leaf() && !HasBools(variable.type) &&
                             ir::kGenericModes.Has(variable.mode())};
}

Id Declarations::InitialValue(ir::VariableId id) {
  const ir::Initializer& initializer = shader_.variables[id].initializer;
  switch (initializer.kind) {
    case ir::Initializer::Kind::kNone:
      return 0;
    case ir::Initializer::Kind::kNull:
      return module_.Constant(spv::OpConstantNull, Type(FormOf(id)));
    case ir::Initializer::Kind::kConstant:
      return Constant(FormOf(id), initializer.scalars);
    case ir::Initializer::Kind::kPointer:
      break;
  }
  throw Inexpressible("a pointer initializer");
}

bool Declarations::StoresInitialValue(ir::VariableId id) const {
  const ir::Variable& variable = shader_.variables[id];
  return variable.initializer && ir::kTemporaryModes.Has(variable.mode()) &&
         idioms_.OneIn(3, Idiom::kStoreInitializer, shader_.types[variable.type].bare_hash);
}

Root Declarations::DeclareGlobal(ir::VariableId id) {
  const ir::Variable& variable = shader_.variables[id];
  Root root = {.storage = StorageOf(variable), .type = FormOf(id)};
  if (root.type.laid_out && !ir::kReadOnlyModes.Has(variable.mode()) && HasBools(variable.type)) {
    throw Inexpressible("a bool in a writable block");
  }
  // Other invocations find shared memory by offset, and only a member can give a matrix a stride.
  const bool is_shared_matrix =
      variable.mode() == Mode::kShared && root.type.laid_out &&
      shader_.types[shader_.types.WithoutArrays(variable.type)].kind == ir::TypeKind::kMatrix;
  root.wrapped = (IsBlockOfBytes(variable) && !root.type.block) || is_shared_matrix;
  const Id type = root.wrapped ? Wrap(root.type, IsBlockOfBytes(variable)) : Type(root.type);
  Id initial = StoresInitialValue(id) ? 0 : InitialValue(id);
  if (initial != 0 && root.storage == spv::StorageClassWorkgroup) {
    initial = module_.Constant(spv::OpConstantNull, type);
  }
  root.id = module_.Global(Pointer(root.storage, type), root.storage, initial);
  module_.Name(root.id, variable.name);

  if (IsBlockOfBytes(variable)) {
    RequireStorage(root.storage, variable.type);
    DecorateBuffer(root.id, variable.decorations);
  } else if (ir::kInterfaceModes.Has(variable.mode()) && variable.members.empty()) {
    RequireStorage(root.storage, variable.type);
    DecorateInterface(root.id, -1, variable.decorations);
  }
  return root;
}

void Declarations::DecorateInterface(Id id, int member, const ir::Decorations& decorations) {
  const auto add = [&](spv::Decoration decoration, Operands operands = {}) {
    if (member < 0) return module_.Decorate(id, decoration, operands);
    module_.DecorateMember(id, member, decoration, operands);
  };
  if (decorations.builtin != Builtin::kNone) {
    const BuiltinRow* row = std::ranges::find(kBuiltins, decorations.builtin, &BuiltinRow::builtin);
    if (row == std::end(kBuiltins)) throw Inexpressible(std::string(NameOf(decorations.builtin)));
    module_.Require(row->capability);
    add(spv::DecorationBuiltIn, {row->spirv});
  } else if (decorations.location != ir::kNoLocation) {
    add(spv::DecorationLocation, {static_cast<uint32_t>(decorations.location)});
    if (decorations.component != 0) add(spv::DecorationComponent, {decorations.component});
    if (decorations.qualifiers.Has(Qualifier::kCompact)) throw Inexpressible("a compact varying");
  }
  if (decorations.interpolation == ir::Interpolation::kFlat) add(spv::DecorationFlat);
  if (decorations.interpolation == ir::Interpolation::kNoPerspective) {
    add(spv::DecorationNoPerspective);
  }
  if (decorations.interpolation == ir::Interpolation::kExplicit) {
    throw Inexpressible("explicit interpolation");
  }
  if (decorations.qualifiers.Has(Qualifier::kFramebufferFetch)) {
    throw Inexpressible("framebuffer fetch");
  }
  if (decorations.qualifiers.Has(Qualifier::kCentroid)) add(spv::DecorationCentroid);
  if (decorations.qualifiers.Has(Qualifier::kInvariant)) add(spv::DecorationInvariant);
  if (decorations.qualifiers.Has(Qualifier::kSample)) {
    module_.Require(spv::CapabilitySampleRateShading);
    add(spv::DecorationSample);
  }
}

void Declarations::DecorateBuffer(Id id, const ir::Decorations& decorations) {
  if (decorations.mode == Mode::kPushConstant) return;
  if (decorations.mode == Mode::kShared) {
    module_.Require(spv::CapabilityWorkgroupMemoryExplicitLayoutKHR,
                    "SPV_KHR_workgroup_memory_explicit_layout");
    return module_.Decorate(id, spv::DecorationAliased);
  }
  const bool is_loose = decorations.mode == Mode::kUniform;
  module_.Decorate(id, spv::DecorationDescriptorSet,
                   {is_loose ? kLooseUniformSet : decorations.set});
  module_.Decorate(id, spv::DecorationBinding,
                   {is_loose ? static_cast<uint32_t>(decorations.location) : decorations.binding});
  if (decorations.mode != Mode::kBuffer) return;
  const ir::AccessFlags access = decorations.access;
  // SPIR-V's buffers are distinct unless they say otherwise, and ours are the other way round.
  if (access.Has(ir::Access::kNonWritable)) {
    module_.Decorate(id, spv::DecorationNonWritable);
  } else if (!access.Has(ir::Access::kRestrict)) {
    module_.Decorate(id, spv::DecorationAliased);
  }
  if (access.Has(ir::Access::kRestrict)) module_.Decorate(id, spv::DecorationRestrict);
  if (access.Has(ir::Access::kCoherent)) module_.Decorate(id, spv::DecorationCoherent);
}

void Declarations::RequireStorage(spv::StorageClass storage, ir::TypeId type) {
  const bool is_interface = storage == spv::StorageClassInput || storage == spv::StorageClassOutput;
  ForEachScalar(shader_.types, type, [&](ir::Scalar scalar) {
    const unsigned bits = ir::BitsOf(scalar);
    if (bits != 8 && bits != 16) return;
    const auto require = [&](spv::Capability for_8, spv::Capability for_16) {
      module_.Require(bits == 8 ? for_8 : for_16, bits == 8 ? "SPV_KHR_8bit_storage" : "");
    };
    if (is_interface) {
      module_.Require(spv::CapabilityStorageInputOutput16);
    } else if (storage == spv::StorageClassPushConstant) {
      require(spv::CapabilityStoragePushConstant8, spv::CapabilityStoragePushConstant16);
    } else if (storage == spv::StorageClassWorkgroup) {
      module_.Require(bits == 8 ? spv::CapabilityWorkgroupMemoryExplicitLayout8BitAccessKHR
                                : spv::CapabilityWorkgroupMemoryExplicitLayout16BitAccessKHR);
    } else {
      require(spv::CapabilityUniformAndStorageBuffer8BitAccess,
              spv::CapabilityUniformAndStorageBuffer16BitAccess);
    }
  });
}

}  // namespace passdiff::passes::spirv
