// NIR rewrites phis whenever an edge changes. So a function is built in three rounds: its blocks
// with all else in them, then its jumps, and then the sources of its phis.

#include "passes/mesa/load.h"

#include <vector>

#include "passes/mesa/intrinsics.h"
#include "passes/mesa/load_declarations.h"
#include "passes/mesa/mapping.h"
#include "passes/mesa/opaque.h"
#include "passes/mesa/session.h"

namespace passdiff::passes::mesa {
namespace {

using ir::Op;
using ir::ValueId;

nir_jump_type JumpType(Op op) {
  switch (op) {
    case Op::kBreak:
      return nir_jump_break;
    case Op::kContinue:
      return nir_jump_continue;
    case Op::kReturn:
      return nir_jump_return;
    default:
      return nir_jump_halt;
  }
}

nir_deref_type DerefType(Op op) {
  switch (op) {
    case Op::kDerefVar:
      return nir_deref_type_var;
    case Op::kDerefArray:
      return nir_deref_type_array;
    case Op::kDerefWildcard:
      return nir_deref_type_array_wildcard;
    case Op::kDerefStruct:
      return nir_deref_type_struct;
    case Op::kDerefCast:
      return nir_deref_type_cast;
    default:
      return nir_deref_type_ptr_as_array;
  }
}

// For a phi that is already in its block.
void AddSource(nir_phi_instr* phi, nir_block* predecessor, nir_def* value) {
  nir_phi_src* source = nir_phi_instr_add_src(phi, predecessor, value);
  list_addtail(&source->src.use_link, &value->uses);
}

class Loader {
 public:
  void Load(const ir::Shader& shader, nir_shader* nir);

 private:
  // What an instruction has become: a value, or for a marker or jump the block that it ends.
  union Loaded {
    nir_def* def;
    nir_block* block;
  };

  void LoadBody(const ir::Function& function, nir_function_impl* impl);
  void AddMarker(ValueId id);
  void AddInstruction(ValueId id);
  void AddAlu(ValueId id);
  void AddDeref(ValueId id);
  void AddIntrinsic(ValueId id);
  void AddCall(ValueId id);
  void AddOpaque(ValueId id);
  void AddConstant(ValueId id);
  void AddPhiSources(ValueId id);
  nir_phi_instr* NewPhi(ir::Shape shape, nir_block* block);

  nir_src Source(ValueId id, unsigned operand) const {
    return nir_src_for_ssa(loaded_[function_->OperandValue(id, operand)].def);
  }
  // Gives the instruction its result, if `def` is not null, and appends it to the current block.
  void Append(ValueId id, nir_instr* instr, nir_def* def);

  const ir::Shader* shader_ = nullptr;
  nir_shader* nir_ = nullptr;
  DeclarationLoader declarations_;

  const ir::Function* function_ = nullptr;
  nir_function_impl* impl_ = nullptr;
  nir_block* block_ = nullptr;
  ir::IdVector<ValueId, Loaded> loaded_;
  std::vector<ValueId> jumps_;
  std::vector<ValueId> phis_;
};

void Loader::Load(const ir::Shader& shader, nir_shader* nir) {
  shader_ = &shader;
  nir_ = nir;
  declarations_.Load(shader, nir);
  for (const ir::FunctionId id : shader.functions.ids()) {
    LoadBody(shader.functions[id], declarations_[id]->impl);
  }
}

void Loader::LoadBody(const ir::Function& function, nir_function_impl* impl) {
  function_ = &function;
  impl_ = impl;
  block_ = nir_start_block(impl);
  loaded_.resize(function.body.size());
  jumps_.clear();
  phis_.clear();
  for (const ValueId id : function.body.ids()) AddInstruction(id);

  for (const ValueId id : jumps_) {
    if (!kContinueNeedsConstruct || function[id].op != Op::kContinue) continue;
    nir_cf_node* around = &loaded_[id].block->cf_node;
    while (around->type != nir_cf_node_loop) around = around->parent;
    nir_loop* loop = nir_cf_node_as_loop(around);
    if (nir_loop_has_continue_construct(loop)) continue;
    nir_loop_add_continue_construct(loop);
    loop->control = kAddedContinueConstruct;
  }
  for (const ValueId id : jumps_) {
    nir_jump_instr* jump = nir_jump_instr_create(nir_, JumpType(function[id].op));
    nir_instr_insert(nir_after_block(loaded_[id].block), &jump->instr);
  }
  for (const ValueId id : phis_) AddPhiSources(id);
  impl->valid_metadata = nir_metadata_none;
}

void Loader::AddMarker(ValueId id) {
  loaded_[id].block = block_;
  nir_cf_node* around = block_->cf_node.parent;
  switch ((*function_)[id].op) {
    case Op::kIf: {
      nir_if* branch = nir_if_create(nir_);
      branch->condition = Source(id, 0);
      nir_cf_node_insert(nir_after_block(block_), &branch->cf_node);
      block_ = nir_if_first_then_block(branch);
      break;
    }
    case Op::kLoop: {
      nir_loop* loop = nir_loop_create(nir_);
      nir_cf_node_insert(nir_after_block(block_), &loop->cf_node);
      block_ = nir_loop_first_block(loop);
      break;
    }
    case Op::kElse:
      block_ = nir_if_first_else_block(nir_cf_node_as_if(around));
      break;
    case Op::kContinuing:
      nir_loop_add_continue_construct(nir_cf_node_as_loop(around));
      block_ = nir_loop_first_continue_block(nir_cf_node_as_loop(around));
      break;
    default:
      block_ = nir_cf_node_as_block(nir_cf_node_next(around));
  }
}

void Loader::AddInstruction(ValueId id) {
  const ir::Instruction& in = (*function_)[id];
  switch (Info(in.op).op_class) {
    case ir::OpClass::kMarker:
      return AddMarker(id);
    case ir::OpClass::kJump:
      loaded_[id].block = block_;
      return jumps_.push_back(id);
    case ir::OpClass::kAlu:
      return AddAlu(id);
    case ir::OpClass::kDeref:
      return AddDeref(id);
    default:
      break;
  }
  switch (in.op) {
    case Op::kConst:
      return AddConstant(id);
    case Op::kUndef: {
      nir_undef_instr* undef = nir_undef_instr_create(nir_, in.shape.components, in.shape.bits);
      return Append(id, &undef->instr, &undef->def);
    }
    case Op::kPhi:
      loaded_[id].def = &NewPhi(in.shape, block_)->def;
      return phis_.push_back(id);
    case Op::kCall:
      return AddCall(id);
    case Op::kOpaque:
      return AddOpaque(id);
    default:
      return AddIntrinsic(id);
  }
}

void Loader::Append(ValueId id, nir_instr* instr, nir_def* def) {
  if (def != nullptr) {
    const ir::Shape shape = (*function_)[id].shape;
    nir_def_init(instr, def, shape.components, shape.bits);
    def->index = impl_->ssa_alloc++;
  }
  loaded_[id].def = def;
  nir_instr_insert(nir_after_block(block_), instr);
}

void Loader::AddConstant(ValueId id) {
  const ir::Shape shape = (*function_)[id].shape;
  nir_load_const_instr* constant = nir_load_const_instr_create(nir_, shape.components, shape.bits);
  nir_const_value* value = constant->value;
  for (const uint64_t literal : function_->Literals(id)) *value++ = ConstantToNir(literal);
  Append(id, &constant->instr, &constant->def);
}

void Loader::AddAlu(ValueId id) {
  const ir::Instruction& in = (*function_)[id];
  nir_alu_instr* alu = nir_alu_instr_create(nir_, AluToNir(in.op, in.shape));
  if (in.exact) MarkExact(alu);
  unsigned position = 0;
  for (const ir::Operand& operand : function_->Operands(id)) {
    nir_alu_src& source = alu->src[position];
    source.src = nir_src_for_ssa(loaded_[operand.value].def);
    const unsigned width = in.OperandWidth(position++);
    for (unsigned i = 0; i < width; ++i) source.swizzle[i] = operand.swizzle[i];
  }
  Append(id, &alu->instr, &alu->def);
}

void Loader::AddDeref(ValueId id) {
  const ir::Instruction& in = (*function_)[id];
  nir_deref_instr* deref = nir_deref_instr_create(nir_, DerefType(in.op));
  deref->modes = ToNir(in.modes);
  deref->type = declarations_[in.type];
  if (in.op == Op::kDerefVar) {
    // The validator lets it pass, but a pass builds its own derefs as wide as the stage's.
    if (in.shape.bits != shader_->pointer_bits()) {
      Unsupported("a deref of a variable in another width than the stage's");
    }
    deref->var = declarations_[in.variable()];
  }
  if (in.operand_count > 0) deref->parent = Source(id, 0);
  if (in.operand_count > 1) deref->arr.index = Source(id, 1);
  if (in.op == Op::kDerefStruct) deref->strct.index = in.index;
  if (in.op == Op::kDerefCast) deref->cast = {in.stride, in.align_mul, in.align_offset};
  Append(id, &deref->instr, &deref->def);
}

void Loader::AddIntrinsic(ValueId id) {
  const ir::Instruction& in = (*function_)[id];
  nir_intrinsic_instr* intrinsic = nir_intrinsic_instr_create(nir_, IntrinsicToNir(in.op));
  const nir_intrinsic_info& info = nir_intrinsic_infos[intrinsic->intrinsic];
  if (info.has_dest && info.dest_components == 0) intrinsic->num_components = in.shape.components;
  for (unsigned i = 0; i < info.num_srcs; ++i) {
    intrinsic->src[i] = Source(id, OtherPosition(in.op, i));
    if (info.src_components[i] == 0) {
      intrinsic->num_components = intrinsic->src[i].ssa->num_components;
    }
  }
  LoadIndices(in, shader_->types, intrinsic);
  Append(id, &intrinsic->instr, info.has_dest ? &intrinsic->def : nullptr);
}

void Loader::AddCall(ValueId id) {
  nir_call_instr* call = nir_call_instr_create(nir_, declarations_[(*function_)[id].callee()]);
  for (unsigned i = 0; i < call->num_params; ++i) call->params[i] = Source(id, i);
  Append(id, &call->instr, nullptr);
}

void Loader::AddOpaque(ValueId id) {
  const ir::Instruction& in = (*function_)[id];
  const std::string& name = shader_->opaque_names[in.index];
  if (in.operand_count > 2) Unsupported("an opaque operation with over two operands:", name);
  const auto operand = [&](unsigned i) {
    return i < in.operand_count ? Source(id, i).ssa : nullptr;
  };
  nir_builder builder = nir_builder_at(nir_after_block(block_));
  loaded_[id].def =
      BuildOpaque(&builder, name, in.shape.components, in.shape.bits, operand(0), operand(1));
}

nir_phi_instr* Loader::NewPhi(ir::Shape shape, nir_block* block) {
  nir_phi_instr* phi = nir_phi_instr_create(nir_);
  nir_def_init(&phi->instr, &phi->def, shape.components, shape.bits);
  nir_instr_insert(nir_after_block(block), &phi->instr);
  return phi;
}

// Where a continue construct was added, the back edges end there, and a phi there merges them.
void Loader::AddPhiSources(ValueId id) {
  nir_phi_instr* phi = nir_instr_as_phi(nir_def_instr(loaded_[id].def));
  nir_phi_instr* merge = nullptr;
  const std::span<const ir::Operand> operands = function_->Operands(id);
  for (size_t i = 0; i < operands.size(); i += 2) {
    nir_block* from = loaded_[operands[i].value].block;
    nir_def* value = loaded_[operands[i + 1].value].def;
    if (from->successors[0] == phi->instr.block || from->successors[1] == phi->instr.block) {
      AddSource(phi, from, value);
      continue;
    }
    if (merge == nullptr) {
      merge = NewPhi((*function_)[id].shape, from->successors[0]);
      AddSource(phi, from->successors[0], &merge->def);
    }
    AddSource(merge, from, value);
  }
}

}  // namespace

nir_shader* Load(const ir::Shader& shader, void* context,
                 const nir_shader_compiler_options* options) {
  nir_shader* nir = nir_shader_create(context, ToNir(shader.stage), options);
  if (shader.stage == ir::Stage::kKernel) nir->info.cs.ptr_size = shader.pointer_bits();
  nir->scratch_size = shader.scratch_size;
  if (!shader.constant_data.empty()) {
    nir->constant_data_size = shader.constant_data.size();
    nir->constant_data = ralloc_memdup(nir, shader.constant_data.data(), nir->constant_data_size);
  }
  static Loader loader;  // It keeps its storage.
  loader.Load(shader, nir);
  return nir;
}

}  // namespace passdiff::passes::mesa
