#include "interp/machine.h"

#include <algorithm>
#include <array>
#include <utility>

#include "interp/tracer.h"

namespace passdiff::interp {
namespace {

using ir::Op;

// Counts of steps stay below twice this, so they fit a word.
constexpr uint64_t kMaxFuel = INT32_MAX;
// A concrete run may take this many times the reference's steps and the size of its own shader.
constexpr uint64_t kConcreteFuelFactor = 50;

}  // namespace

void Machine::Load(const ir::Shader& shader, const Options& options, Tracer* tracer) {
  shader_ = &shader;
  options_ = options;
  tracer_ = tracer;
  program_.Decode(shader);
  // One more, which the instructions with no value point to.
  if (cells_.size() <= program_.cell_count()) cells_.resize(program_.cell_count() + size_t{1});
  if (pointers_.size() < program_.pointer_count()) pointers_.resize(program_.pointer_count());
}

void Machine::RunReference(Group& group, std::span<const ir::Alias> aliases) {
  is_reference_ = true;
  group.bindings.Reset(*shader_, program_.has_descriptors(), group.feed, aliases);
  group.reference.Reset(group.feed.lanes());
  fuel_ = Splat(static_cast<uint32_t>(std::min(options_.fuel, kMaxFuel)));
  Run(group, group.reference);
}

void Machine::RunConcrete(Group& group, Record& record) {
  is_reference_ = false;
  group.bindings.Extend(*shader_, program_.has_descriptors(), group.feed);
  record.Reset(group.reference.conclusive);
  Run(group, record);
}

void Machine::Run(const Group& group, Record& record) {
  group_ = &group;
  record_ = &record;
  alive_ = active_ = record.conclusive;
  pending_steps_ = 0;
  if (!objects_.Reset(*shader_, program_, group.feed, group.bindings, options_.observe_shared)) {
    Fail(alive_, Outcome::kOutOfFuel);
    return;
  }
  if (!is_reference_) {
    const uint64_t size = uint64_t{program_.instruction_count()} + memory_.word_count();
    for (unsigned lane = 0; lane < kLanes; ++lane) {
      fuel_[lane] = static_cast<uint32_t>(
          std::min(kConcreteFuelFactor * (group.reference.steps[lane] + size), kMaxFuel));
    }
  } else if (group.bindings.HasForbiddenAlias()) {
    Fail(alive_, Outcome::kForbiddenAlias);
  }
  RunFunction({shader_->entry, &shader_->functions[shader_->entry], program_.Of(shader_->entry)});
  Finish();
}

void Machine::RunFunction(const Frame& frame) {
  frame_ = &frame;
  const ir::Instruction* body = frame.function->body.data();
  const auto size = static_cast<uint32_t>(frame.function->body.size());
  const size_t outer_constructs = constructs_.size();
  for (uint32_t position = 0; position < size;) {
    if (active_ == 0) {
      if (constructs_.size() == outer_constructs) break;
      position = constructs_.back().next_marker;
    }
    const ir::Instruction& in = body[position];
    if (in.op == Op::kPhi) {
      position = RunPhis(position);
      continue;
    }
    ++pending_steps_;
    if (tracer_ != nullptr && active_ != 0) tracer_->BeginStep(frame.id, ir::ValueId(position));
    if (in.op <= Op::kHalt) {
      position = Steer(in, position);
      continue;
    }
    const Decoded& self = frame.decoded[position++];
    if (self.outlives_loop && active_ != alive_) {
      ExecuteKeepingIdleLanes(in, self);
    } else {
      Execute(in, self);
    }
    if (tracer_ != nullptr && !in.shape.empty()) tracer_->AddValues(&cells_[self.cell], in.shape);
  }
  SpendPendingSteps();
  frame_ = frame.caller;
}

// Runs a marker or a jump, and returns the position of the next instruction.
uint32_t Machine::Steer(const ir::Instruction& in, uint32_t position) {
  SpendPendingSteps();
  Blend(edges_, Splat(position), active_);
  const uint32_t link = frame_->decoded[position].link;
  switch (in.op) {
    case Op::kIf: {
      if (tracer_ != nullptr) tracer_->AddValues(CellsOf(in, 0), ir::MakeShape(1));
      const LaneMask taken = Condition(in);
      constructs_.push_back({.next_marker = link, .waiting = active_ & ~taken});
      active_ = taken;
      break;
    }
    case Op::kElse:
      constructs_.back().next_marker = link;
      constructs_.back().done = std::exchange(active_, constructs_.back().waiting);
      break;
    case Op::kLoop:
      constructs_.push_back({.start = position, .next_marker = link, .outer_loop = loop_});
      loop_ = static_cast<uint32_t>(constructs_.size() - 1);
      break;
    case Op::kContinuing:
      constructs_.back().next_marker = link;
      active_ |= std::exchange(constructs_.back().waiting, 0);
      break;
    case Op::kEndLoop: {
      Construct& loop = constructs_.back();
      active_ |= std::exchange(loop.waiting, 0);
      if (active_ != 0) {
        loop.next_marker = frame_->decoded[loop.start].link;
        return loop.start + 1;
      }
      loop_ = loop.outer_loop;
      [[fallthrough]];
    }
    case Op::kEndIf:
      active_ |= constructs_.back().done;
      constructs_.pop_back();
      break;
    case Op::kBreak:
      constructs_[loop_].done |= std::exchange(active_, 0);
      break;
    case Op::kContinue:
      constructs_[loop_].waiting |= std::exchange(active_, 0);
      break;
    case Op::kReturn:
      active_ = 0;
      break;
    default:
      Stop(active_);
  }
  return position + 1;
}

// The phis of a block read their operands before any of them is written.
uint32_t Machine::RunPhis(uint32_t position) {
  const ir::Function& function = *frame_->function;
  const Decoded* decoded = frame_->decoded;
  uint32_t end = position;
  while (end < function.body.size() && function[ir::ValueId(end)].op == Op::kPhi) ++end;
  pending_steps_ += end - position;

  const uint32_t first_cell = decoded[position].cell;
  const uint32_t end_cell = decoded[end - 1].cell + decoded[end - 1].cell_count();
  staged_phis_.assign(cells_.begin() + first_cell, cells_.begin() + end_cell);
  for (; position < end; ++position) {
    const Decoded& phi = decoded[position];
    Cell* result = &staged_phis_[phi.cell - first_cell];
    const std::span<const ir::Operand> operands = function.Operands(ir::ValueId(position));
    for (size_t i = 0; i < operands.size(); i += 2) {
      const LaneMask lanes = active_ & Where(edges_ == operands[i].value.index());
      if (lanes == 0) continue;
      const Cell* source = &cells_[decoded[operands[i + 1].value.index()].cell];
      for (unsigned cell = 0; cell < phi.cell_count(); ++cell)
        Blend(result[cell], source[cell], lanes);
    }
    if (tracer_ != nullptr) {
      tracer_->BeginStep(frame_->id, ir::ValueId(position));
      tracer_->AddValues(result, phi.shape);
    }
  }
  std::ranges::copy(staged_phis_, cells_.begin() + first_cell);
  return end;
}

void Machine::ExecuteKeepingIdleLanes(const ir::Instruction& in, const Decoded& self) {
  const LaneMask idle = alive_ & ~active_;
  const bool is_deref = ir::IsDeref(in.op);
  std::array<Cell, kMaxValueCells> old_cells;
  std::copy_n(&cells_[self.cell], self.cell_count(), old_cells.begin());
  const Pointer old_pointer = is_deref ? pointers_[self.link] : Pointer();
  Execute(in, self);
  for (unsigned i = 0; i < self.cell_count(); ++i) Blend(cells_[self.cell + i], old_cells[i], idle);
  for (const Place& place : old_pointer) {
    if ((place.lanes & idle) != 0) pointers_[self.link].Add(place, place.lanes & idle);
  }
}

// Gives the result in the active lanes, and may overwrite it in the others.
void Machine::Execute(const ir::Instruction& in, const Decoded& self) {
  Cell* result = &cells_[self.cell];
  switch (in.op) {
      // clang-format off
    case Op::kConst:
      if (self.is_read || tracer_ != nullptr) Constant(in, result);
      return;
    case Op::kUndef: case Op::kDeclReg: return Undefined(in.shape, ~self.cell, result, kAllLanes);
    case Op::kParam: return Parameter(in, self);
    case Op::kCall: return Call(in);
    case Op::kOpaque: return Opaque(in, result);
    case Op::kDerefVar: case Op::kDerefArray: case Op::kDerefWildcard: case Op::kDerefStruct:
    case Op::kDerefCast: case Op::kDerefPtrAsArray:
      return Deref(in, self);
    case Op::kModeIs: case Op::kArrayLength: return QueryPointer(in, result);
    case Op::kResourceIndex: return ResourceIndex(in, self);
    case Op::kLoadDescriptor:
      std::fill_n(result, self.cell_count(), *CellsOf(in, 0));
      return;
    case Op::kLoad: return LoadDeref(in, result);
    case Op::kStore: return StoreDeref(in);
    case Op::kCopy: return Copy(in);
    case Op::kMemcpy: return Memcpy(in);
    case Op::kAtomic: case Op::kAtomicSwap: return Atomic(in, result);
    case Op::kBarrier: return Barrier(in);
    case Op::kInterpAtCentroid: case Op::kInterpAtSample: case Op::kInterpAtOffset:
    case Op::kInterpAtVertex:
      return Interpolate(in, result);
    // Nothing that follows a demote is observed, so the lane can stop there too.
    case Op::kTerminate: case Op::kDemote: return Discard(active_);
    case Op::kTerminateIf: case Op::kDemoteIf: return Discard(Condition(in));
    case Op::kLoadConstant: case Op::kLoadReg: case Op::kLoadRegIndirect: case Op::kStoreReg:
    case Op::kStoreRegIndirect: case Op::kLoadScratch: case Op::kStoreScratch:
      return AccessLowered(in, result);
    case Op::kMov: case Op::kVec: return Move(in, result);
    case Op::kBcsel: return Select(in, result);
    case Op::kIAdd: return in.shape.bits == 32 ? AddWords(in, result) : Compute(in, result);
    case Op::kPack64x32: case Op::kPack64x16: case Op::kPack32x16: case Op::kPack32x8:
    case Op::kUnpack64x32: case Op::kUnpack64x16: case Op::kUnpack32x16: case Op::kUnpack32x8:
    case Op::kPack64Split: case Op::kUnpack64Low: case Op::kUnpack64High:
      return Repack(in, result);
    default: return Compute(in, result);
      // clang-format on
  }
}

// The entry point has no parameters, so there is a caller.
void Machine::Parameter(const ir::Instruction& in, const Decoded& self) {
  const Frame* caller = frame_->caller;
  const ir::ValueId argument =
      caller->function->operands[frame_->call->first_operand + in.index].value;
  std::copy_n(&cells_[caller->decoded[argument.index()].cell], self.cell_count(),
              &cells_[self.cell]);
}

void Machine::Call(const ir::Instruction& in) {
  SpendPendingSteps();
  const LaneMask calling = active_;
  const ir::FunctionId callee = in.callee();
  RunFunction({callee, &shader_->functions[callee], program_.Of(callee), frame_, &in});
  active_ = calling & alive_;
  Spend(objects_.Leave(callee), calling & record_->conclusive);
}

// The active lanes in which the first operand is true.
LaneMask Machine::Condition(const ir::Instruction& in) {
  const Cell& condition = *CellsOf(in, 0);
  if (is_reference_)
    Fail(active_ & AnyByte(condition.marks[kUndefined]), Outcome::kUndefinedBranch);
  return active_ & Where(condition.bits != 0);
}

void Machine::Discard(LaneMask lanes) {
  SpendPendingSteps();
  record_->discarded |= lanes;
  Stop(lanes);
}

void Machine::Fail(LaneMask lanes, Outcome outcome) {
  for (const unsigned lane : EachLane{lanes & record_->conclusive})
    record_->outcomes[lane] = outcome;
  record_->conclusive &= ~lanes;
  Stop(lanes);
}

void Machine::Spend(uint64_t steps, LaneMask lanes) {
  record_->steps += Splat(static_cast<uint32_t>(std::min(steps, kMaxFuel + 1))) & Expand(lanes);
  if (const LaneMask exhausted = lanes & Where(record_->steps > fuel_)) {
    Fail(exhausted, Outcome::kOutOfFuel);
  }
}

void Machine::SpendPendingSteps() { Spend(std::exchange(pending_steps_, 0), active_); }

}  // namespace passdiff::interp
