// Loads, stores and atomics. Every access, a copy's too, goes through Read and Write.
#include <array>

#include "interp/arithmetic.h"
#include "interp/machine.h"
#include "interp/tracer.h"

namespace passdiff::interp {
namespace {

using ir::Access;
using ir::Op;

// The arithmetic of each ir::AtomicOp. An exchange has none.
constexpr std::array kAtomicArithmetic = {Op::kIAdd, Op::kIMin, Op::kUMin, Op::kIMax,
                                          Op::kUMax, Op::kIAnd, Op::kIOr,  Op::kIXor,
                                          Op::kMov,  Op::kFAdd, Op::kFMin, Op::kFMax};

// A word that is neither 0 nor all ones is no bool: a pass may keep it or normalise it.
Cell BoolFromWord(const Cell& word) {
  Cell result = {word.bits & 1, Derived(word.marks)};
  result.marks[kUndefined] |= EveryByte(Where(word.bits + 1 > 1));
  return result;
}

// What a volatile load gives: the complement, which keeps a bool valid. Pointers pass unchanged.
void Complement(Cell& cell, unsigned bytes) {
  cell.bits ^= LowBytes(bytes) & ~Expand(AnyByte(cell.marks[kPointer]));
}

}  // namespace

// Fails the lanes if the access is undefined even as a read.
bool Machine::CheckAccess(const Place& place, const Transfer& transfer, LaneMask lanes) {
  const uint32_t offsets = place.offset | (transfer.shape.components > 1 ? transfer.step : 0);
  const bool aligned = (offsets & (BytesPerCell(transfer.shape.bits) - 1)) == 0;
  if (place.fault == Fault::kMisaligned || (place.fault == Fault::kNone && !aligned)) {
    Fail(lanes, Outcome::kMisalignedAccess);
    return false;
  }
  if (place.fault == Fault::kMistyped) {
    Fail(lanes, Outcome::kUndefinedReinterpretation);
    return false;
  }
  if (transfer.access.empty() || !is_reference_ || place.fault != Fault::kNone) return true;
  Region& region = memory_.region(objects_[place.object].region);
  if (transfer.access.Has(Access::kCanReorder)) region.reordered |= lanes;
  if (region.aliased && region.contended &&
      transfer.access.HasAny({Access::kRestrict, Access::kNonWritable, Access::kCanReorder})) {
    Fail(lanes, Outcome::kForbiddenAlias);
    return false;
  }
  return true;
}

void Machine::Read(const Place& place, const Transfer& transfer, LaneMask lanes, Cell* result) {
  // Where the reference has read from no address, a concrete run may read from any.
  if (place.fault != Fault::kNone) record_->strayed |= lanes;
  const bool valid =
      CheckAccess(place, transfer, is_reference_ ? lanes : lanes & ~group_->reference.strayed);
  const Object& object = objects_[place.object];
  const unsigned bits = transfer.shape.bits;
  const unsigned bytes = BytesPerCell(bits);
  const unsigned width = CellsPerComponent(bits);
  const bool complements = transfer.access.Has(Access::kVolatile) &&
                           ir::kCoherentModes.Has(object.mode) && !options_.alone;
  const Marks origin = {0, 0, ir::kTemporaryModes.Has(object.mode) ? LowBytes(bytes) : 0};
  const bool overwrites = lanes == active_;
  uint64_t offset = place.offset;
  for (unsigned i = 0; i < transfer.shape.components; ++i, offset += transfer.step) {
    const auto at = static_cast<uint32_t>(offset);
    const bool in_bounds = valid && place.Holds(offset, uint64_t{bytes} * width);
    Cell cells[2];
    for (unsigned half = 0; half < width; ++half) {
      Cell cell = in_bounds ? memory_.Read(object.region, at + 4 * half, bytes)
                            : ExtractBytes(group_->feed.Undefined(~at + half), 0, bytes);
      if (complements) Complement(cell, bytes);
      cell.marks |= origin;
      if (tracer_ != nullptr) cells[half] = cell;
      if (bits == 1) cell = BoolFromWord(cell);
      if (overwrites) {
        *result++ = cell;
      } else {
        Blend(*result++, cell, lanes);
      }
    }
    if (tracer_ != nullptr) TraceAccess(place, offset, bytes * width, false, cells);
  }
}

void Machine::Write(const Place& place, const Transfer& transfer, LaneMask lanes,
                    const Cell* value) {
  if (transfer.write_mask == 0 || !CheckAccess(place, transfer, lanes)) return;
  const Object& object = objects_[place.object];
  const bool forbidden = is_reference_
                             ? !object.writable || transfer.access.Has(Access::kNonWritable)
                             : ir::kReadOnlyModes.Has(object.mode);
  if (place.fault == Fault::kUndefined) return Fail(lanes, Outcome::kUndefinedAddress);
  if (forbidden) return Fail(lanes, Outcome::kForbiddenAlias);

  const unsigned bits = transfer.shape.bits;
  const unsigned bytes = BytesPerCell(bits);
  const unsigned width = CellsPerComponent(bits);
  const Region& region = memory_.region(object.region);
  const bool logs = transfer.access.Has(Access::kVolatile) && region.observed;
  uint64_t offset = place.offset;
  for (unsigned i = 0; i < transfer.shape.components; ++i, offset += transfer.step) {
    if ((transfer.write_mask >> i & 1) == 0) continue;
    const Cell* cells = value + size_t{i} * width;
    Cell word;
    if (bits == 1) {
      word = {-cells->bits, cells->marks};
      cells = &word;
    }
    if (tracer_ != nullptr) TraceAccess(place, offset, bytes * width, true, cells);
    if (!place.Holds(offset, uint64_t{bytes} * width))
      return Fail(lanes, Outcome::kOutOfBoundsWrite);
    for (unsigned half = 0; half < width; ++half) {
      const uint32_t at = static_cast<uint32_t>(offset) + 4 * half;
      memory_.Write(object.region, at, bytes, cells[half], lanes);
      if (logs) LogVolatileStore(region, at, bytes, cells[half], lanes);
    }
  }
}

void Machine::TraceAccess(const Place& place, uint64_t offset, unsigned bytes, bool is_write,
                          const Cell* value) {
  const Object& object = objects_[place.object];
  tracer_->AddAccess({.is_write = is_write,
                      .variable = objects_.VariableOf(place.object),
                      .in_bounds = place.Holds(offset, bytes),
                      .offset = static_cast<uint32_t>(offset),
                      .bytes = bytes},
                     object.region, object.generation, value);
}

void Machine::LoadDeref(const ir::Instruction& in, Cell* result) {
  ForEachPlace(in, 0, [&](const Place& place, LaneMask lanes) {
    Read(place, {in.shape, types()[place.type].step, in.access}, lanes, result);
  });
}

void Machine::StoreDeref(const ir::Instruction& in) {
  const Decoded& value = DecodedOperand(in, 1);
  ForEachPlace(in, 0, [&](const Place& place, LaneMask lanes) {
    Write(place, {value.shape, types()[place.type].step, in.access, in.write_mask}, lanes,
          &cells_[value.cell]);
  });
}

// Registers, scratch and constant data.
void Machine::AccessLowered(const ir::Instruction& in, Cell* result) {
  const bool is_store = in.shape.empty();
  const ir::Shape shape = is_store ? DecodedOperand(in, 1).shape : in.shape;
  const Transfer transfer = {.shape = shape,
                             .step = BytesPerCell(shape.bits) * CellsPerComponent(shape.bits),
                             .write_mask = in.write_mask};
  Pointer pointer;
  if (in.op == Op::kLoadConstant || in.op == Op::kLoadScratch || in.op == Op::kStoreScratch) {
    AddressBytes(in, pointer);
  } else {
    AddressRegister(in, pointer);
  }
  for (const Place& place : pointer) {
    if (is_store) {
      Write(place, transfer, place.lanes, CellsOf(in, 1));
    } else {
      Read(place, transfer, place.lanes, result);
    }
  }
}

void Machine::Atomic(const ir::Instruction& in, Cell* result) {
  const unsigned bits = in.shape.bits;
  const Transfer transfer = {.shape = in.shape, .access = in.access - Access::kVolatile};
  ForEachPlace(in, 0,
               [&](const Place& place, LaneMask lanes) { Read(place, transfer, lanes, result); });

  const Cell* data = CellsOf(in, in.operand_count - 1);
  const Op op = in.op == Op::kAtomic ? kAtomicArithmetic[in.index] : in.op;
  Cell updated[2];
  if (op != Op::kMov) {
    Wide operands[2];
    Wide value;
    Widen(result, bits, operands[0]);
    Widen(CellsOf(in, 1), bits, operands[1]);
    if (op == Op::kAtomicSwap) {
      Widen(data, bits, value);
      value = operands[0] == operands[1] ? value : operands[0];
    } else {
      Evaluate({.op = op, .result_bits = bits, .operand_bits = bits}, operands, &value);
    }
    const Marks marks = MarksOf(result, bits) | MarksOf(CellsOf(in, 1), bits) | MarksOf(data, bits);
    Narrow(value, Derived(marks), bits, updated);
    data = updated;
  }
  ForEachPlace(in, 0,
               [&](const Place& place, LaneMask lanes) { Write(place, transfer, lanes, data); });
}

}  // namespace passdiff::interp
