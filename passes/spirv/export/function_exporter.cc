// FunctionExporter: a function's frame, and calls.

#include "passes/spirv/export/function_exporter.h"

#include <algorithm>

#include "ir/bits.h"
#include "ir/limits.h"
#include "passes/spirv/export/export.h"

namespace passdiff::passes::spirv {
namespace {

using ir::Op;

// A function is written once for each way in which it is called, which could grow without end.
constexpr size_t kMaxFunctionWords = size_t{ir::kMaxInstructions} * 16;

uint32_t FunctionControl(const Idioms& idioms, const ir::Function& function) {
  switch (idioms.Choose(Idiom::kFunctionControl, ir::Mix(0, function.name), 8)) {
    case 1:
    case 2:
      return spv::FunctionControlInlineMask;
    case 3:
      return spv::FunctionControlDontInlineMask;
    default:
      return spv::FunctionControlMaskNone;
  }
}

}  // namespace

FunctionExporter::FunctionExporter(ExportContext& context, ir::FunctionId function)
    : context_(context),
      shader_(context.shader),
      idioms_(context.idioms),
      module_(context.module),
      declare_(context.declare),
      id_(function),
      function_(shader_.functions[function]),
      cfg_(function_),
      values_(function_.body.size()) {}

Id FunctionExporter::Export(const std::vector<Binding>& bindings) {
  const Id id = module_.NewId();
  module_.Name(id, function_.name);
  const Id first_label = block_ = module_.NewId();
  Code header;
  const std::vector<Id> signature = BindParameters(bindings, header);
  DeclareLocals();
  Region(ValueId(0), function_.body.next_id());
  if (block_ != 0) Return();

  Code& out = module_.functions();
  const uint32_t control = id_ == shader_.entry ? 0 : FunctionControl(idioms_, function_);
  out.Add(spv::OpFunction,
          {signature[0], id, control, module_.Type(spv::OpTypeFunction, signature)});
  header.Add(spv::OpLabel, {first_label});
  for (const Code* code : {&header, &variables_, &hoisted_code_, &body_}) {
    out.words.insert(out.words.end(), code->words.begin(), code->words.end());
  }
  out.Add(spv::OpFunctionEnd);
  if (out.words.size() > kMaxFunctionWords) throw Inexpressible("a module of over 256 MB");
  return id;
}

Id FunctionExporter::Emit(spv::Op op, Id type, Operands first, Operands rest) {
  const Id id = module_.NewId();
  std::vector<uint32_t> operands;
  if (!rest.empty()) {
    operands.assign(first.begin(), first.end());
    operands.insert(operands.end(), rest.begin(), rest.end());
  }
  body_.Add(op, {type, id}, rest.empty() ? first : Operands(operands));
  return id;
}

Id FunctionExporter::AddLocal(Id type, Id initial) {
  const Id id = module_.NewId();
  variables_.Add(spv::OpVariable,
                 {declare_.Pointer(spv::StorageClassFunction, type), id, spv::StorageClassFunction},
                 initial != 0 ? Operands{initial} : Operands());
  return id;
}

void FunctionExporter::DeclareLocals() {
  for (const ir::VariableId variable : context_.locals[id_]) {
    const TypeForm type = declare_.FormOf(variable);
    const Id initial = declare_.InitialValue(variable);
    const bool stores = declare_.StoresInitialValue(variable);
    const Id id = AddLocal(declare_.Type(type), stores ? 0 : initial);
    module_.Name(id, shader_.variables[variable].name);
    roots_[variable.index()] = AddRoot({.id = id, .type = type}, true);
    if (stores) body_.Add(spv::OpStore, {id, initial});
  }
  if (id_ != shader_.entry) return;
  for (const ir::VariableId variable : shader_.variables.ids()) {
    const Id global = context_.globals[variable].id;
    if (global != 0 && declare_.StoresInitialValue(variable)) {
      body_.Add(spv::OpStore, {global, declare_.InitialValue(variable)});
    }
  }
}

void FunctionExporter::Instruction(ValueId id) {
  const ir::Instruction& instruction = function_[id];
  if (AccessHeldValue(id)) return;
  if (IsAlu(instruction.op)) return Alu(id);
  if (IsDeref(instruction.op)) return Deref(id);
  if (IsJump(instruction.op)) return Jump(id);
  switch (instruction.op) {
    case Op::kConst:  // Each of these is written by its users.
    case Op::kUndef:
    case Op::kPhi:
    case Op::kResourceIndex:
    case Op::kLoadDescriptor:
      return;
    case Op::kParam:
      values_[id] = parameters_[instruction.index];
      return;
    case Op::kCall:
      return Call(id);
    case Op::kLoad:
      return Load(id);
    case Op::kStore:
      return Store(id);
    case Op::kCopy:
      return Copy(PlaceOf(id, 0), PlaceOf(id, 1), instruction);
    case Op::kAtomic:
    case Op::kAtomicSwap:
      return Atomic(id);
    case Op::kBarrier:
      return Barrier(id);
    case Op::kArrayLength:
      return ArrayLength(id);
    case Op::kInterpAtCentroid:
    case Op::kInterpAtSample:
    case Op::kInterpAtOffset:
      return Interpolate(id);
    case Op::kTerminate:
    case Op::kTerminateIf:
    case Op::kDemote:
    case Op::kDemoteIf:
      return Discard(id);
    default:
      throw Inexpressible(std::string(Info(instruction.op).name));
  }
}

// Returns the result's type, and then each parameter's.
std::vector<Id> FunctionExporter::BindParameters(const std::vector<Binding>& bindings,
                                                 Code& header) {
  std::vector<Id> signature = {module_.Type(spv::OpTypeVoid)};
  const auto add_parameter = [&](Id type) {
    const Id id = module_.NewId();
    header.Add(spv::OpFunctionParameter, {type, id});
    signature.push_back(type);
    return id;
  };
  for (const Binding& binding : bindings) {
    const ir::Shape shape = function_.parameters[parameters_.size()];
    Value& parameter = parameters_.emplace_back();
    Root root = binding.root;
    if (binding.kind == Binding::Kind::kValue) {
      parameter.scalar = ir::UnsignedScalar(shape.bits);
      parameter.id = add_parameter(declare_.Vector(parameter.scalar, shape.components));
      continue;
    }
    if (binding.kind == Binding::Kind::kValueResult) {
      const Id type = signature[0] = declare_.Type(root.type);
      root.id = AddLocal(type);
      parameter.place = result_ = AddRoot(root, true);
      Write(result_, add_parameter(type));
      continue;
    }
    if (binding.kind == Binding::Kind::kPointer) {
      root.id = add_parameter(declare_.Pointer(root.storage, declare_.Type(root.type)));
    }
    parameter.place = AddRoot(root, false);
    for (const uint32_t step : binding.path) {
      parameter.place =
          step == Binding::kIndexed
              ? AddElement(parameter.place, add_parameter(declare_.Vector(ir::Scalar::kU32)))
              : AddChild(parameter.place, step);
    }
  }
  return signature;
}

// Appends to `values` what the call passes for one pointer.
Binding FunctionExporter::BindPointer(ValueId call, unsigned argument, bool may_return,
                                      std::vector<Id>& values) {
  const PlaceId id = PlaceOf(call, argument);
  const Place place = places_[id];
  // Copying in and out changes nothing if the callee has no other way to the variable.
  const auto shares_root = [&](const ir::Operand& other) {
    const PlaceId other_place = values_[other.value].place;
    return other_place && places_[other_place].root.id == place.root.id;
  };
  if (may_return && place.is_own && place.is_exact && TypeAt(id).scalar_count <= kMaxMovedScalars &&
      std::ranges::count_if(function_.Operands(call), shares_root) == 1 &&
      idioms_.OneIn(2, Idiom::kReturnValue, TypeAt(id).bare_hash)) {
    values.push_back(Read(id));
    return {Binding::Kind::kValueResult, {.type = place.type}};
  }

  Binding binding = {Binding::Kind::kGlobal, place.root};
  if (place.root.is_temporary()) {
    binding.kind = Binding::Kind::kPointer;
    values.push_back(std::exchange(binding.root.id, 0));
  }
  const size_t first_index = values.size();
  for (PlaceId at = id; places_[at].parent; at = places_[at].parent) {
    const Place& step = places_[at];
    if (TypeAt(step.parent).is_struct()) {
      binding.path.push_back(*step.literal);
    } else {
      binding.path.push_back(Binding::kIndexed);
      values.push_back(step.literal ? declare_.Uint(*step.literal) : step.index);
    }
  }
  std::ranges::reverse(binding.path);
  std::ranges::reverse(std::span(values).subspan(first_index));
  return binding;
}

void FunctionExporter::Call(ValueId id) {
  std::vector<Binding> bindings;
  std::vector<Id> values;
  PlaceId result;
  uint64_t key = function_[id].index;
  for (unsigned i = 0; i < function_[id].operand_count; ++i) {
    const ValueId argument = function_.OperandValue(id, i);
    if (!values_[argument].place) {
      values.push_back(Use(argument, ir::UnsignedScalar(function_[argument].shape.bits)));
      bindings.emplace_back();
      key = ir::Mix(key, uint64_t{0});
      continue;
    }
    const Binding& binding = bindings.emplace_back(BindPointer(id, i, !result, values));
    if (binding.kind == Binding::Kind::kValueResult) result = PlaceOf(id, i);
    const Root& root = binding.root;
    for (const uint32_t word : {static_cast<uint32_t>(binding.kind), root.id,
                                uint32_t{root.storage}, declare_.Type(root.type)}) {
      key = ir::Mix(key, word);
    }
    for (const uint32_t step : binding.path) key = ir::Mix(key, step);
  }

  if (!context_.instances.contains(key)) {
    const Id instance = FunctionExporter(context_, function_[id].callee()).Export(bindings);
    context_.instances[key] = instance;
    if (idioms_.OneIn(6, Idiom::kUnusedFunction)) {
      FunctionExporter(context_, function_[id].callee()).Export(bindings);
    }
  }
  const Id type = result ? declare_.Type(places_[result].type) : module_.Type(spv::OpTypeVoid);
  const Id value = Emit(spv::OpFunctionCall, type, {context_.instances[key]}, values);
  if (result) Write(result, value);
}

void FunctionExporter::Return() {
  if (result_) return EndBlock(spv::OpReturnValue, {Read(result_)});
  EndBlock(spv::OpReturn);
}

}  // namespace passdiff::passes::spirv
