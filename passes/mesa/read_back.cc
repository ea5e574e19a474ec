#include "passes/mesa/read_back.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "passes/mesa/intrinsics.h"
#include "passes/mesa/mapping.h"
#include "passes/mesa/opaque.h"
#include "passes/mesa/read_declarations.h"
#include "passes/mesa/session.h"

namespace passdiff::passes::mesa {
namespace {

using ir::Op;
using ir::ValueId;

Op DerefOp(nir_deref_type type) {
  switch (type) {
    case nir_deref_type_var:
      return Op::kDerefVar;
    case nir_deref_type_array:
      return Op::kDerefArray;
    case nir_deref_type_array_wildcard:
      return Op::kDerefWildcard;
    case nir_deref_type_struct:
      return Op::kDerefStruct;
    case nir_deref_type_cast:
      return Op::kDerefCast;
    default:
      return Op::kDerefPtrAsArray;
  }
}

Op JumpOp(nir_jump_type type) {
  switch (type) {
    case nir_jump_break:
      return Op::kBreak;
    case nir_jump_continue:
      return Op::kContinue;
    case nir_jump_return:
      return Op::kReturn;
    case nir_jump_halt:
      return Op::kHalt;
    default:
      Unsupported("the instruction", "goto");
  }
}

// Whether the continue construct is still as Load added it, with only phis for the loop's own.
bool HasOnlyAddedContinueConstruct(nir_loop* loop) {
  if (!kContinueNeedsConstruct || loop->control != kAddedContinueConstruct) return false;
  nir_block* block = nir_loop_first_continue_block(loop);
  if (block != nir_loop_last_continue_block(loop)) return false;
  nir_foreach_instr(instr, block) {
    if (instr->type != nir_instr_type_phi) return false;
    nir_foreach_use_including_if(use, &nir_instr_as_phi(instr)->def) {
      if (nir_src_is_if(use) || nir_src_parent_instr(use)->block != nir_loop_first_block(loop)) {
        return false;
      }
    }
  }
  return true;
}

class Reader {
 public:
  void Read(nir_shader* nir, ir::Shader& shader);

 private:
  struct BlockEnd {
    const nir_block* block;
    ValueId edge;

    const nir_block* successor() const { return block->successors[0]; }
  };
  struct PhiSource {
    ValueId edge;
    ValueId value;
  };

  void ReadBody(nir_function_impl* impl, ir::Function& function);
  void ReadList(exec_list* list);
  void ReadLoop(nir_loop* loop);
  void ReadBlock(nir_block* block);
  void ReadInstruction(nir_instr* instr);
  void ReadAlu(nir_alu_instr* alu);
  void ReadDeref(nir_deref_instr* deref);
  void ReadIntrinsic(nir_intrinsic_instr* intrinsic);
  void ReadOpaque(nir_intrinsic_instr* opaque);
  void ReadPhiSources(nir_phi_instr* phi);
  void AddBackEdges(const nir_phi_src* source);
  ValueId EdgeFrom(const nir_block* block) const;

  // No id if the value has not been read, which the verifier refuses.
  ValueId ValueOf(const nir_def* def) const {
    return def->index < values_.size() ? values_[def->index] : ValueId();
  }
  ir::Instruction& Add(Op op);
  ir::Instruction& Add(Op op, const nir_def& def);
  // Gives the last instruction one more operand.
  ir::Operand& AddOperand(const nir_src& source) {
    ++function_->body.back().operand_count;
    return function_->operands.emplace_back(ValueOf(source.ssa));
  }

  ir::Shader* shader_ = nullptr;
  DeclarationReader declarations_;

  ir::Function* function_ = nullptr;
  std::vector<ValueId> values_;  // By the index of NIR's value.
  // NIR's block indices are metadata, which may be stale, so blocks are found by address.
  std::vector<BlockEnd> block_ends_;
  std::vector<BlockEnd> ends_by_successor_;  // Empty until a function needs it.
  std::vector<nir_phi_instr*> phis_;
  std::vector<PhiSource> phi_sources_;
  unsigned continues_ = 0;  // In the innermost loop so far.
};

void Reader::Read(nir_shader* nir, ir::Shader& shader) {
  shader_ = &shader;
  declarations_.Read(nir, shader);
  nir_foreach_function(function, nir) {
    ReadBody(function->impl, shader.functions[declarations_[function]]);
  }
}

void Reader::ReadBody(nir_function_impl* impl, ir::Function& function) {
  function_ = &function;
  values_.assign(impl->ssa_alloc, ValueId());
  block_ends_.clear();
  ends_by_successor_.clear();
  phis_.clear();
  ReadList(&impl->body);
  if (phis_.empty()) return;
  std::ranges::sort(block_ends_, {}, &BlockEnd::block);
  for (nir_phi_instr* phi : phis_) ReadPhiSources(phi);
}

ir::Instruction& Reader::Add(Op op) {
  ir::Instruction& in = function_->body.emplace_back();
  in.op = op;
  in.first_operand = static_cast<uint32_t>(function_->operands.size());
  return in;
}

ir::Instruction& Reader::Add(Op op, const nir_def& def) {
  if (def.index < values_.size()) values_[def.index] = function_->body.next_id();
  ir::Instruction& in = Add(op);
  in.shape = ir::MakeShape(def.bit_size, def.num_components);
  return in;
}

void Reader::ReadList(exec_list* list) {
  foreach_list_typed(nir_cf_node, node, node, list) {
    if (node->type == nir_cf_node_block) {
      ReadBlock(nir_cf_node_as_block(node));
    } else if (node->type == nir_cf_node_loop) {
      ReadLoop(nir_cf_node_as_loop(node));
    } else {
      nir_if* branch = nir_cf_node_as_if(node);
      Add(Op::kIf);
      AddOperand(branch->condition);
      ReadList(&branch->then_list);
      Add(Op::kElse);
      ReadList(&branch->else_list);
      Add(Op::kEndIf);
    }
  }
}

void Reader::ReadLoop(nir_loop* loop) {
  const unsigned outer_continues = std::exchange(continues_, 0);
  Add(Op::kLoop);
  ReadList(&loop->body);
  // With no `continue` left, only `continuing` can tell a precondition that the construct exists.
  if (nir_loop_has_continue_construct(loop) &&
      (continues_ == 0 || !HasOnlyAddedContinueConstruct(loop))) {
    Add(Op::kContinuing);
    ReadList(&loop->continue_list);
  }
  Add(Op::kEndLoop);
  continues_ = outer_continues;
}

void Reader::ReadBlock(nir_block* block) {
  nir_foreach_instr(instr, block) ReadInstruction(instr);
  const ValueId marker = function_->body.next_id();
  block_ends_.push_back({block, nir_block_ends_in_jump(block) ? marker.previous() : marker});
}

void Reader::ReadInstruction(nir_instr* instr) {
  switch (instr->type) {
    case nir_instr_type_alu:
      return ReadAlu(nir_instr_as_alu(instr));
    case nir_instr_type_deref:
      return ReadDeref(nir_instr_as_deref(instr));
    case nir_instr_type_intrinsic:
      return ReadIntrinsic(nir_instr_as_intrinsic(instr));
    case nir_instr_type_load_const: {
      const nir_load_const_instr* constant = nir_instr_as_load_const(instr);
      Add(Op::kConst, constant->def).index = static_cast<uint32_t>(function_->literals.size());
      for (unsigned i = 0; i < constant->def.num_components; ++i) {
        function_->literals.push_back(ConstantFromNir(constant->value[i], constant->def.bit_size));
      }
      return;
    }
    case nir_instr_type_undef:
      if (!IsOpaqueFiller(nir_instr_as_undef(instr)))
        Add(Op::kUndef, nir_instr_as_undef(instr)->def);
      return;
    case nir_instr_type_phi:
      phis_.push_back(nir_instr_as_phi(instr));
      Add(Op::kPhi, phis_.back()->def);
      return;
    case nir_instr_type_jump:
      if (Add(JumpOp(nir_instr_as_jump(instr)->type)).op == Op::kContinue) ++continues_;
      return;
    case nir_instr_type_call: {
      const nir_call_instr* call = nir_instr_as_call(instr);
      Add(Op::kCall).index = declarations_[call->callee].index();
      for (unsigned i = 0; i < call->num_params; ++i) AddOperand(call->params[i]);
      return;
    }
    case nir_instr_type_tex:
      Unsupported("the instruction", "tex");
    default:
      Unsupported("this kind of NIR instruction");
  }
}

void Reader::ReadAlu(nir_alu_instr* alu) {
  ir::Instruction& in = Add(AluFromNir(alu->op), alu->def);
  in.exact = Info(in.op).attributes.Has(ir::Attribute::kExact) && IsExact(alu);
  const nir_op_info& info = nir_op_infos[alu->op];
  for (unsigned position = 0; position < info.num_inputs; ++position) {
    const nir_alu_src& source = alu->src[position];
    ir::Swizzle& swizzle = AddOperand(source.src).swizzle;
    const unsigned fixed = info.input_sizes[position];
    const unsigned width = std::min(fixed != 0 ? fixed : in.shape.components, ir::kMaxComponents);
    for (unsigned i = 0; i < width; ++i) swizzle.Set(i, source.swizzle[i] % ir::kMaxComponents);
  }
}

void Reader::ReadDeref(nir_deref_instr* deref) {
  ir::Instruction& in = Add(DerefOp(deref->deref_type), deref->def);
  in.modes = ModesFromNir(deref->modes);
  in.type = declarations_[deref->type];
  if (in.op == Op::kDerefVar) {
    in.index = declarations_[deref->var].index();
    return;
  }
  AddOperand(deref->parent);
  if (in.op == Op::kDerefArray || in.op == Op::kDerefPtrAsArray) AddOperand(deref->arr.index);
  if (in.op == Op::kDerefStruct) in.index = deref->strct.index;
  if (in.op == Op::kDerefCast) {
    in.stride = deref->cast.ptr_stride;
    in.align_mul = deref->cast.align_mul;
    in.align_offset = deref->cast.align_offset;
  }
}

void Reader::ReadIntrinsic(nir_intrinsic_instr* intrinsic) {
  if (intrinsic->intrinsic == nir_intrinsic_nop) return;
  if (intrinsic->intrinsic == kOpaqueIntrinsic) return ReadOpaque(intrinsic);
  const Op op = IntrinsicFromNir(intrinsic->intrinsic);
  const nir_intrinsic_info& info = nir_intrinsic_infos[intrinsic->intrinsic];
  ReadIndices(intrinsic, shader_->types, info.has_dest ? Add(op, intrinsic->def) : Add(op));
  for (unsigned i = 0; i < info.num_srcs; ++i) AddOperand(intrinsic->src[OtherPosition(op, i)]);
}

void Reader::ReadOpaque(nir_intrinsic_instr* opaque) {
  std::vector<std::string>& names = shader_->opaque_names;
  const size_t position = std::ranges::find(names, OpaqueName(opaque)) - names.begin();
  if (position == names.size()) names.emplace_back(OpaqueName(opaque));
  Add(Op::kOpaque, opaque->def).index = static_cast<uint32_t>(position);
  for (unsigned i = 0; i < OpaqueOperandCount(opaque); ++i) AddOperand(opaque->src[i]);
}

// No id for a continue construct that was left out.
ValueId Reader::EdgeFrom(const nir_block* block) const {
  const auto found = std::ranges::lower_bound(block_ends_, block, {}, &BlockEnd::block);
  return found != block_ends_.end() && found->block == block ? found->edge : ValueId();
}

// The edges into a continue construct that was left out go on to the loop's header.
void Reader::AddBackEdges(const nir_phi_src* source) {
  nir_instr* definition = nir_def_instr(source->src.ssa);
  if (definition->block == source->pred) {
    nir_foreach_phi_src(merged, nir_instr_as_phi(definition)) {
      phi_sources_.push_back({EdgeFrom(merged->pred), ValueOf(merged->src.ssa)});
    }
    return;
  }
  if (ends_by_successor_.empty()) {
    ends_by_successor_ = block_ends_;
    std::ranges::sort(ends_by_successor_, {}, &BlockEnd::successor);
  }
  const nir_block* const construct = source->pred;
  for (const BlockEnd& end :
       std::ranges::equal_range(ends_by_successor_, construct, {}, &BlockEnd::successor)) {
    phi_sources_.push_back({end.edge, ValueOf(source->src.ssa)});
  }
}

void Reader::ReadPhiSources(nir_phi_instr* phi) {
  phi_sources_.clear();
  nir_foreach_phi_src(source, phi) {
    if (const ValueId edge = EdgeFrom(source->pred)) {
      phi_sources_.push_back({edge, ValueOf(source->src.ssa)});
    } else {
      AddBackEdges(source);
    }
  }
  std::ranges::sort(phi_sources_, {}, &PhiSource::edge);
  ir::Instruction& in = function_->body.at(ValueOf(&phi->def).index());
  in.first_operand = static_cast<uint32_t>(function_->operands.size());
  in.operand_count = static_cast<uint32_t>(2 * phi_sources_.size());
  for (const PhiSource& source : phi_sources_) {
    function_->operands.emplace_back(source.edge);
    function_->operands.emplace_back(source.value);
  }
}

}  // namespace

void ReadBack(nir_shader* nir, ir::Shader& shader) {
  static Reader reader;  // It keeps its storage.
  reader.Read(nir, shader);
  shader.scratch_size = nir->scratch_size;
  const auto* data = static_cast<const uint8_t*>(nir->constant_data);
  if (data != nullptr) shader.constant_data.assign(data, data + nir->constant_data_size);
}

}  // namespace passdiff::passes::mesa
