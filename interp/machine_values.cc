// The instructions that compute values, and how undefined bytes spread through them.
#include <algorithm>
#include <array>

#include "interp/arithmetic.h"
#include "interp/machine.h"

namespace passdiff::interp {
namespace {

using ir::Op;

// The lanes in which a bool is defined and has the given value.
LaneMask KnownToBe(const Cell& cell, uint32_t value) {
  return Where(cell.bits == value) & ~AnyByte(cell.marks[kUndefined]);
}

void MixInto(Wide& hash, const Wide& value) {
  for (unsigned lane = 0; lane < kLanes; ++lane) hash[lane] = ir::Mix(hash[lane], value[lane]);
}

}  // namespace

void Machine::Constant(const ir::Instruction& in, Cell* result) const {
  const uint64_t* literals = &frame_->function->literals[in.index];
  for (unsigned i = 0; i < in.shape.components; ++i) {
    *result++ = {Splat(static_cast<uint32_t>(literals[i])), Marks{}};
    if (in.shape.bits == 64) *result++ = {Splat(static_cast<uint32_t>(literals[i] >> 32)), Marks{}};
  }
}

void Machine::Undefined(ir::Shape shape, uint32_t place, Cell* result, LaneMask lanes) const {
  for (unsigned i = 0; i < shape.components * CellsPerComponent(shape.bits); ++i) {
    Cell cell = group_->feed.Undefined(place + i);
    cell.bits &= static_cast<uint32_t>(ir::LowBits(shape.bits));
    cell.marks &= LowBytes(BytesPerCell(shape.bits));
    Blend(result[i], cell, lanes);
  }
}

void Machine::Move(const ir::Instruction& in, Cell* result) {
  for (unsigned i = 0; i < in.shape.components; ++i) {
    const Cell* source = in.op == Op::kVec ? ComponentOf(in, i, 0) : ComponentOf(in, 0, i);
    *result++ = source[0];
    if (in.shape.bits == 64) *result++ = source[1];
  }
}

void Machine::Select(const ir::Instruction& in, Cell* result) {
  const uint32_t bytes = LowBytes(BytesPerCell(in.shape.bits));
  for (unsigned i = 0; i < in.shape.components; ++i) {
    const Cell& condition = *ComponentOf(in, 0, i);
    const LaneMask chosen = Where(condition.bits != 0);
    const Marks doubt = Derived(condition.marks) & bytes;
    for (unsigned half = 0; half < CellsPerComponent(in.shape.bits); ++half, ++result) {
      *result = ComponentOf(in, 2, i)[half];
      Blend(*result, ComponentOf(in, 1, i)[half], chosen);
      result->marks |= doubt;
      if (is_reference_) result->marks[kPointer] &= ~doubt[kUndefined];
    }
  }
}

// Packing only moves bytes, so each keeps its marks.
void Machine::Repack(const ir::Instruction& in, Cell* result) {
  if (in.op == Op::kPack64Split || in.op == Op::kUnpack64Low || in.op == Op::kUnpack64High) {
    for (unsigned i = 0; i < in.shape.components; ++i) {
      *result++ = ComponentOf(in, 0, i)[in.op == Op::kUnpack64High ? 1 : 0];
      if (in.op == Op::kPack64Split) *result++ = *ComponentOf(in, 1, i);
    }
    return;
  }
  const unsigned from = DecodedOperand(in, 0).shape.bits / 8;
  const unsigned to = BytesPerCell(in.shape.bits);
  const unsigned piece = std::min(from, to);
  const unsigned total = in.shape.components * in.shape.bits / 8;
  std::fill_n(result, total / to, Cell{});
  for (unsigned byte = 0; byte < total; byte += piece) {
    const Cell part =
        ExtractBytes(ComponentOf(in, 0, byte / from)[byte % from / 4], byte % from % 4, piece);
    result[byte / to].bits |= part.bits << (byte % to * 8);
    result[byte / to].marks |= part.marks << (byte % to * 8);
  }
}

// A shortcut past Compute, which widens each word: generated shaders sum up all that they load.
void Machine::AddWords(const ir::Instruction& in, Cell* result) {
  const Cell* left = CellsOf(in, 0);
  const Cell* right = CellsOf(in, 1);
  const ir::Swizzle left_swizzle = OperandOf(in, 0).swizzle;
  const ir::Swizzle right_swizzle = OperandOf(in, 1).swizzle;
  for (unsigned i = 0; i < in.shape.components; ++i) {
    const Cell& a = left[left_swizzle[i]];
    const Cell& b = right[right_swizzle[i]];
    result[i] = {a.bits + b.bits, Derived(a.marks | b.marks)};
  }
}

void Machine::Compute(const ir::Instruction& in, Cell* result) {
  const ir::OpInfo& info = ir::Info(in.op);
  const unsigned bits = in.shape.bits;
  const Operation operation = {.op = in.op,
                               .result_bits = bits,
                               .operand_bits = DecodedOperand(in, 0).shape.bits,
                               .exact = in.exact,
                               .loose = is_reference_ && options_.loose_arithmetic};
  const unsigned results_at_once = std::max<unsigned>(info.result.components, 1);
  // Where each scalar that one evaluation takes comes from.
  struct Scalar {
    const Cell* cells;
    uint64_t swizzle;
    unsigned bits;
  };
  std::array<Scalar, kMaxOperandScalars> scalars;
  unsigned scalar_count = 0;
  for (unsigned operand = 0; operand < in.operand_count; ++operand) {
    const Decoded& source = DecodedOperand(in, operand);
    const uint64_t swizzle = OperandOf(in, operand).swizzle.packed();
    unsigned i = 0;
    do {
      scalars[scalar_count++] = {&cells_[source.cell], swizzle >> 4 * i, source.shape.bits};
    } while (++i < info.operands[operand].components);
  }
  Wide operands[kMaxOperandScalars];
  Wide results[kMaxResultScalars];
  for (unsigned component = 0; component < in.shape.components; component += results_at_once) {
    Marks marks{};
    for (unsigned i = 0; i < scalar_count; ++i) {
      const Scalar& scalar = scalars[i];
      const Cell* cells =
          scalar.cells + (scalar.swizzle >> 4 * component & 15) * CellsPerComponent(scalar.bits);
      Widen(cells, scalar.bits, operands[i]);
      marks |= MarksOf(cells, scalar.bits);
    }
    marks = Derived(marks);
    const LaneMask differing = Evaluate(operation, operands, results);
    if (operation.loose) marks[kUndefined] |= EveryByte(differing);
    if (bits == 1 && (in.op == Op::kIAnd || in.op == Op::kIOr)) {
      // One operand can decide these alone.
      const uint32_t decisive = in.op == Op::kIOr ? 1 : 0;
      marks[kUndefined] &= ~EveryByte(KnownToBe(*ComponentOf(in, 0, component), decisive) |
                                      KnownToBe(*ComponentOf(in, 1, component), decisive));
    }
    for (unsigned i = 0; i < results_at_once; ++i, result += CellsPerComponent(bits)) {
      Narrow(results[i], marks, bits, result);
    }
  }
}

// A pointer into bound memory, such as a texture's, counts by its slot and offset.
Marks Machine::HashOperand(const ir::Instruction& in, unsigned operand, Wide& hash) {
  Marks marks{};
  if (ir::IsDeref(Definition(in, operand).op)) {
    ForEachPlace(in, operand, [&](const Place& place, LaneMask lanes) {
      const Region& region = memory_.region(objects_[place.object].region);
      if (place.fault != Fault::kNone || region.contents != Region::Contents::kBound) {
        marks[kUndefined] |= lanes;
      }
      const uint64_t where = ir::Mix(ir::Mix(region.slot.set, region.slot.index), place.offset);
      for (const unsigned lane : EachLane{lanes}) hash[lane] = ir::Mix(hash[lane], where);
    });
    return marks;
  }
  const ir::Shape shape = DecodedOperand(in, operand).shape;
  const Cell* cells = CellsOf(in, operand);
  for (unsigned i = 0; i < shape.components; ++i, cells += CellsPerComponent(shape.bits)) {
    Wide value;
    Widen(cells, shape.bits, value);
    MixInto(hash, value);
    marks |= MarksOf(cells, shape.bits);
  }
  return marks;
}

void Machine::Opaque(const ir::Instruction& in, Cell* result) {
  Wide hash = Wide{} + ir::Mix(0, shader_->opaque_names[in.index]);
  Marks marks{};
  for (unsigned i = 0; i < in.operand_count; ++i) marks |= HashOperand(in, i, hash);
  for (unsigned i = 0; i < in.shape.components; ++i, result += CellsPerComponent(in.shape.bits)) {
    MixInto(hash, Wide{} + i);
    Narrow(hash, Derived(marks), in.shape.bits, result);
  }
}

// Flips low bits of the input, by a hash of the opcode and its operand. All components flip alike,
// so interpolating one of them gives what the whole vector has there. Anything but an input gives
// an undefined value.
void Machine::Interpolate(const ir::Instruction& in, Cell* result) {
  LoadDeref(in, result);
  Wide hash = Wide{} + ir::Mix(0, static_cast<uint64_t>(in.op));
  const Marks marks = in.operand_count == 2 ? Derived(HashOperand(in, 1, hash)) : Marks{};
  const auto mask = static_cast<uint32_t>(ir::LowBits(std::min<unsigned>(in.shape.bits, 10)));
  const Words flips = options_.alone ? Words{} : (__builtin_convertvector(hash, Words) | 1) & mask;
  const unsigned width = CellsPerComponent(in.shape.bits);
  for (unsigned i = 0; i < in.shape.components * width; ++i) {
    if (i % width == 0) result[i].bits ^= flips;
    result[i].marks |= marks & LowBytes(BytesPerCell(in.shape.bits));
  }
  ForEachPlace(in, 0, [&](const Place& place, LaneMask lanes) {
    if (objects_[place.object].mode != ir::Mode::kInput) Undefined(in.shape, 0, result, lanes);
  });
}

}  // namespace passdiff::interp
