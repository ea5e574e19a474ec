// Runs a shader on a group of inputs at once. The lanes walk the body together, and a mask says
// which of them take part in each instruction.
//
// There are two kinds of run, which compute the same bits. A reference run stops a lane that
// depends on something undefined or breaks a promise. A concrete run goes on with the bits it has.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "interp/bindings.h"
#include "interp/feed.h"
#include "interp/interpreter.h"
#include "interp/memory.h"
#include "interp/objects.h"
#include "interp/program.h"
#include "interp/record.h"

namespace passdiff::interp {

class Tracer;

// Up to eight inputs, and what their reference run left for the concrete runs.
struct Group {
  Feed feed;
  Bindings bindings;
  Record reference;
};

class Machine {
 public:
  // The shader must outlive its runs.
  void Load(const ir::Shader& shader, const Options& options, Tracer* tracer = nullptr);
  // The group's feed must be set.
  void RunReference(Group& group, std::span<const ir::Alias> aliases);
  // Runs the lanes that are conclusive in the group's reference.
  void RunConcrete(Group& group, Record& record);

  // Those of the last run.
  std::span<const InterfaceWord> outputs() const { return objects_.outputs(); }

 private:
  struct Frame {
    ir::FunctionId id;
    const ir::Function* function = nullptr;
    const Decoded* decoded = nullptr;
    const Frame* caller = nullptr;
    const ir::Instruction* call = nullptr;
  };

  // An if or a loop that some lanes are in.
  struct Construct {
    uint32_t start = 0;
    uint32_t next_marker = 0;  // Where to go on when no lane is left in the current part.
    uint32_t outer_loop = 0;
    LaneMask waiting = 0;  // For the else-branch, or for the next iteration.
    LaneMask done = 0;
  };

  // How a load or a store lays out its components.
  struct Transfer {
    ir::Shape shape;
    uint32_t step = 0;
    ir::AccessFlags access;
    uint32_t write_mask = UINT32_MAX;
  };

  // One level of arrays that a copy walks.
  struct Dimension {
    uint32_t length = 0;
    uint32_t destination_step = 0;
    uint32_t source_step = 0;
  };
  // One leaf of a copy, by its offsets from the two derefs.
  struct LeafPair {
    const ir::Type* destination = nullptr;
    const ir::Type* source = nullptr;
    uint32_t destination_offset = 0;
    uint32_t source_offset = 0;
  };
  struct CopiedScalar {
    uint32_t offset = 0;
    uint32_t bytes = 0;
    bool is_source = false;
  };

  // Events and handles are kept, so they cost more fuel than their time: that bounds the memory of
  // an endless loop.
  static constexpr uint64_t kFuelPerLogEntry = 64;
  static constexpr uint32_t kFuelPerHandle = 16;
  static constexpr unsigned kMaxValueCells = 2 * ir::kMaxComponents;

  // Control flow: machine.cc.
  void Run(const Group& group, Record& record);
  void RunFunction(const Frame& frame);
  uint32_t Steer(const ir::Instruction& in, uint32_t position);
  uint32_t RunPhis(uint32_t position);
  void Execute(const ir::Instruction& in, const Decoded& self);
  void ExecuteKeepingIdleLanes(const ir::Instruction& in, const Decoded& self);
  void Parameter(const ir::Instruction& in, const Decoded& self);
  void Call(const ir::Instruction& in);
  void Discard(LaneMask lanes);
  LaneMask Condition(const ir::Instruction& in);
  void Stop(LaneMask lanes) {
    alive_ &= ~lanes;
    active_ &= ~lanes;
  }
  void Fail(LaneMask lanes, Outcome outcome);
  void Spend(uint64_t steps, LaneMask lanes);
  void SpendPendingSteps();

  // Values: machine_values.cc.
  void Constant(const ir::Instruction& in, Cell* result) const;
  void Move(const ir::Instruction& in, Cell* result);
  void Select(const ir::Instruction& in, Cell* result);
  void Repack(const ir::Instruction& in, Cell* result);
  void AddWords(const ir::Instruction& in, Cell* result);
  void Compute(const ir::Instruction& in, Cell* result);
  void Opaque(const ir::Instruction& in, Cell* result);
  void Interpolate(const ir::Instruction& in, Cell* result);
  Marks HashOperand(const ir::Instruction& in, unsigned operand, Wide& hash);
  void Undefined(ir::Shape shape, uint32_t place, Cell* result, LaneMask lanes) const;

  // Pointers: machine_pointers.cc.
  void Deref(const ir::Instruction& in, const Decoded& self);
  void Index(const ir::Instruction& in, Pointer& result);
  void CastValue(const ir::Instruction& in, Pointer& result);
  void Escape(const Pointer& pointer, const Decoded& self);
  void ResourceIndex(const ir::Instruction& in, const Decoded& self);
  void QueryPointer(const ir::Instruction& in, Cell* result);
  void AddressRegister(const ir::Instruction& in, Pointer& result);
  void AddressBytes(const ir::Instruction& in, Pointer& result);
  // Calls `visit(place, lanes)` for each settled place of a deref operand that has active lanes.
  template <typename Visit>
  void ForEachPlace(const ir::Instruction& in, unsigned operand, const Visit& visit);
  // Calls `visit(value, lanes)` for each value that a scalar operand has in some of the lanes.
  // Leaves out and returns those in which it is a deref or, in a reference run, undefined.
  template <typename Visit>
  LaneMask ForEachValue(const ir::Instruction& in, unsigned operand, LaneMask lanes,
                        const Visit& visit);

  // Accesses: machine_memory.cc.
  void LoadDeref(const ir::Instruction& in, Cell* result);
  void StoreDeref(const ir::Instruction& in);
  void AccessLowered(const ir::Instruction& in, Cell* result);
  void Atomic(const ir::Instruction& in, Cell* result);
  void Read(const Place& place, const Transfer& transfer, LaneMask lanes, Cell* result);
  void Write(const Place& place, const Transfer& transfer, LaneMask lanes, const Cell* value);
  bool CheckAccess(const Place& place, const Transfer& transfer, LaneMask lanes);
  void TraceAccess(const Place& place, uint64_t offset, unsigned bytes, bool is_write,
                   const Cell* value);

  // Copies: machine_copies.cc.
  void Copy(const ir::Instruction& in);
  void CopyLeaves(const ir::Instruction& in, Place to, Place from, LaneMask lanes);
  void Memcpy(const ir::Instruction& in);
  void CopyBytes(const ir::Instruction& in, Place to, Place from, uint64_t count, LaneMask lanes);
  void FindWildcards(const ir::Instruction& in);
  template <typename Visit>
  void ForEachLeafPair(LeafPair pair, ir::TypeId destination, ir::TypeId source,
                       const Visit& visit);
  template <typename Visit>
  void ForEachIndex(LeafPair pair, size_t dimension, const Visit& visit);
  bool CopyOverlaps(const Place& to, const Place& from);

  // What others see: machine_observations.cc.
  void Barrier(const ir::Instruction& in);
  void LogVolatileStore(const Region& region, uint32_t offset, unsigned bytes, const Cell& value,
                        LaneMask lanes);
  void See(const StoredWord& stored);
  void SeeOutputs();
  void Finish();

  const ir::Operand& OperandOf(const ir::Instruction& in, unsigned operand) const {
    return frame_->function->operands[in.first_operand + operand];
  }
  const ir::Instruction& Definition(const ir::Instruction& in, unsigned operand) const {
    return (*frame_->function)[OperandOf(in, operand).value];
  }
  const Decoded& DecodedOperand(const ir::Instruction& in, unsigned operand) const {
    return frame_->decoded[OperandOf(in, operand).value.index()];
  }
  const Cell* CellsOf(const ir::Instruction& in, unsigned operand) const {
    return &cells_[DecodedOperand(in, operand).cell];
  }
  // The cells of one component of a swizzled operand.
  const Cell* ComponentOf(const ir::Instruction& in, unsigned operand, unsigned component) const {
    const Decoded& source = DecodedOperand(in, operand);
    return &cells_[source.cell + OperandOf(in, operand).swizzle[component] *
                                     CellsPerComponent(source.shape.bits)];
  }
  const ir::TypeTable& types() const { return shader_->types; }

  const ir::Shader* shader_ = nullptr;
  Options options_;
  Tracer* tracer_ = nullptr;
  Program program_;
  Memory memory_;
  Objects objects_{memory_};
  std::vector<Cell> cells_;
  std::vector<Pointer> pointers_;

  const Group* group_ = nullptr;
  Record* record_ = nullptr;
  bool is_reference_ = false;
  const Frame* frame_ = nullptr;
  LaneMask alive_ = 0;   // The lanes that have not ended.
  LaneMask active_ = 0;  // Those of them that run the current instruction.
  Words edges_{};        // The last edge that each lane took.
  Words fuel_{};
  uint32_t pending_steps_ = 0;  // Taken by the active lanes, and not yet charged.
  std::vector<Construct> constructs_;
  uint32_t loop_ = 0;  // The innermost loop among them.

  std::vector<Cell> staged_phis_;
  std::vector<Dimension> dimensions_;
  std::vector<CopiedScalar> copied_scalars_;
};

template <typename Visit>
void Machine::ForEachPlace(const ir::Instruction& in, unsigned operand, const Visit& visit) {
  for (const Place& place : pointers_[DecodedOperand(in, operand).link]) {
    const LaneMask lanes = place.lanes & active_;
    if (lanes == 0) continue;
    const Place* settled = &place;
    std::optional<Place> cast;
    if (place.view != View::kAsDeclared) {
      Settle(cast.emplace(place), Definition(in, operand).type, objects_[place.object], types());
      settled = &*cast;
    }
    visit(*settled, lanes);
  }
}

template <typename Visit>
LaneMask Machine::ForEachValue(const ir::Instruction& in, unsigned operand, LaneMask lanes,
                               const Visit& visit) {
  const ir::Instruction& definition = Definition(in, operand);
  if (definition.op == ir::Op::kConst) {
    visit(frame_->function->literals[definition.index], lanes);
    return 0;
  }
  if (ir::IsDeref(definition.op)) return lanes;
  const Cell* cells = CellsOf(in, operand);
  const unsigned bits = definition.shape.bits;
  const LaneMask undefined = is_reference_ ? AnyByte(MarksOf(cells, bits)[kUndefined]) & lanes : 0;
  for (LaneMask rest = lanes & ~undefined; rest != 0;) {
    const unsigned lane = FirstLane(rest);
    uint64_t value = cells[0].bits[lane];
    LaneMask agreeing = rest & Where(cells[0].bits == cells[0].bits[lane]);
    if (bits == 64) {
      value |= uint64_t{cells[1].bits[lane]} << 32;
      agreeing &= Where(cells[1].bits == cells[1].bits[lane]);
    }
    visit(value, agreeing);
    rest &= ~agreeing;
  }
  return undefined;
}

}  // namespace passdiff::interp
