#include "interp/program.h"

namespace passdiff::interp {
namespace {

using ir::Op;

// How many of the first operands are derefs that the instruction follows and does not read.
unsigned FollowedOperands(const ir::Function& function, const ir::Instruction& in) {
  const auto operand = [&](unsigned index) {
    return function[function.operands[in.first_operand + index].value].op;
  };
  switch (in.op) {
    case Op::kDerefArray:
    case Op::kDerefPtrAsArray:
      // A constant index comes straight from the literals.
      return operand(1) == Op::kConst ? 2 : 1;
    case Op::kDerefCast:
      return ir::IsDeref(operand(0)) ? 1 : 0;
    case Op::kCopy:
    case Op::kMemcpy:
      return 2;
    case Op::kDerefStruct:
    case Op::kDerefWildcard:
    case Op::kLoad:
    case Op::kStore:
    case Op::kAtomic:
    case Op::kAtomicSwap:
      return 1;
    default:
      return 0;
  }
}

}  // namespace

void Program::Decode(const ir::Shader& shader) {
  starts_.clear();
  registers_.clear();
  instruction_count_ = 0;
  cell_count_ = 0;
  pointer_count_ = 0;
  has_descriptors_ = false;
  for (const ir::Function& function : shader.functions) {
    starts_.push_back(instruction_count_);
    instruction_count_ += static_cast<uint32_t>(function.body.size());
  }
  if (decoded_.size() < instruction_count_) decoded_.resize(instruction_count_);
  for (const ir::FunctionId id : shader.functions.ids()) {
    DecodeFunction(shader.functions[id], id, decoded_.data() + starts_[id]);
  }
}

void Program::DecodeFunction(const ir::Function& function, ir::FunctionId id, Decoded* decoded) {
  loops_.assign(1, {});
  phis_.clear();
  uint32_t loop = 0;
  for (const ir::ValueId value : function.body.ids()) {
    const ir::Instruction& in = function[value];
    Decoded& self = decoded[value.index()];
    self = {.cell = cell_count_, .loop = loop, .shape = in.shape};
    cell_count_ += self.cell_count();
    if (in.op == Op::kPhi) {
      phis_.push_back(value);
      continue;
    }
    if (in.operand_count != 0) NoteUses(function, in, decoded);
    if (ir::IsDeref(in.op)) {
      self.link = pointer_count_++;
    } else if (ir::IsMarker(in.op)) {
      loop = LinkMarker(in.op, value.index(), loop, decoded);
    } else if (in.op == Op::kDeclReg) {
      self.link = static_cast<uint32_t>(registers_.size());
      registers_.push_back({id, in.type});
    } else if (in.op == Op::kResourceIndex) {
      has_descriptors_ = true;
    }
  }
  for (const ir::ValueId phi : phis_) NotePhiUses(function, phi, decoded);
}

uint32_t Program::LinkMarker(Op op, uint32_t position, uint32_t loop, Decoded* decoded) {
  if (op != Op::kIf && op != Op::kLoop) {
    decoded[open_markers_.back()].link = position;
    open_markers_.pop_back();
  }
  if (op != Op::kEndIf && op != Op::kEndLoop) open_markers_.push_back(position);
  if (op == Op::kLoop) {
    loops_.push_back({.start = position, .outer = loop});
    return static_cast<uint32_t>(loops_.size() - 1);
  }
  if (op != Op::kEndLoop) return loop;
  loops_[loop].end = position;
  return loops_[loop].outer;
}

void Program::NoteUses(const ir::Function& function, const ir::Instruction& in,
                       Decoded* decoded) const {
  const unsigned followed = FollowedOperands(function, in);
  for (unsigned i = 0; i < in.operand_count; ++i) {
    Decoded& used = decoded[function.operands[in.first_operand + i].value.index()];
    used.is_read |= i >= followed;
    used.outlives_loop |= loops_[used.loop].end != UINT32_MAX;
  }
}

void Program::NotePhiUses(const ir::Function& function, ir::ValueId phi, Decoded* decoded) const {
  const std::span<const ir::Operand> operands = function.Operands(phi);
  for (size_t i = 1; i < operands.size(); i += 2) {
    Decoded& used = decoded[operands[i].value.index()];
    const Loop& loop = loops_[used.loop];
    used.is_read = true;
    used.outlives_loop |= phi.index() < loop.start || phi.index() > loop.end;
  }
}

}  // namespace passdiff::interp
