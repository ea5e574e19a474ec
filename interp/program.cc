#include "interp/program.h"

#include <array>

namespace passdiff::interp {
namespace {

using ir::Op;

// For each opcode, how many of its first operands it takes straight from a deref's pointer or a
// constant's literal, so that these need no cells.
constexpr auto kFollowedOperands = [] {
  std::array<uint8_t, ir::kOpCount> counts{};
  for (const Op op : {Op::kDerefCast, Op::kDerefStruct, Op::kDerefWildcard, Op::kLoad, Op::kStore,
                      Op::kAtomic, Op::kAtomicSwap}) {
    counts[static_cast<unsigned>(op)] = 1;
  }
  for (const Op op : {Op::kDerefArray, Op::kDerefPtrAsArray, Op::kCopy, Op::kMemcpy}) {
    counts[static_cast<unsigned>(op)] = 2;
  }
  return counts;
}();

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
  uint32_t cells = cell_count_;
  uint32_t pointers = pointer_count_;
  for (const ir::ValueId value : function.body.ids()) {
    const ir::Instruction& in = function[value];
    const ir::OpClass op_class = ir::Info(in.op).op_class;
    Decoded& self = decoded[value.index()];
    self = {.cell = cells, .link = pointers, .loop = loop, .shape = in.shape};
    cells += in.shape.components * CellsPerComponent(in.shape.bits);
    pointers += op_class == ir::OpClass::kDeref ? 1 : 0;
    if (in.op == Op::kPhi) {
      phis_.push_back(value);
      continue;
    }
    NoteUses(function, value, decoded);
    if (op_class == ir::OpClass::kMarker) {
      loop = LinkMarker(in.op, value.index(), loop, decoded);
    } else if (in.op == Op::kDeclReg) {
      self.link = static_cast<uint32_t>(registers_.size());
      registers_.push_back({id, in.type});
    }
    has_descriptors_ |= in.op == Op::kResourceIndex;
  }
  cell_count_ = cells;
  pointer_count_ = pointers;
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

inline void Program::NoteUses(const ir::Function& function, ir::ValueId user,
                              Decoded* decoded) const {
  const ir::Instruction& in = function[user];
  const unsigned count = in.operand_count;
  const unsigned followed = kFollowedOperands[static_cast<unsigned>(in.op)];
  const ir::Operand* operands = function.operands.data() + in.first_operand;
  const Loop* loops = loops_.data();
  const auto note = [&](Decoded& used, unsigned position) {
    used.is_read |= position >= followed;
    used.outlives_loop |= loops[used.loop].end != UINT32_MAX;
  };
  // The count of operands is hard to predict, so the first two are noted whether they exist or not.
  Decoded spare;
  for (unsigned i = 0; i < 2; ++i) {
    static constexpr ir::Operand kNone(ir::ValueId(0));
    const ir::Operand* operand = i < count ? operands + i : &kNone;
    Decoded* used = decoded + operand->value.index();
    note(*(i < count ? used : &spare), i);
  }
  for (unsigned i = 2; i < count; ++i) note(decoded[operands[i].value.index()], i);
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
