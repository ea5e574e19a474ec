// Eight inputs run side by side, one in each lane. A cell holds one word of each.
#pragma once

#include <bit>
#include <cstdint>

#include "ir/bits.h"

namespace passdiff::interp {

inline constexpr unsigned kLanes = 8;

// A bit for each lane.
using LaneMask = uint32_t;
inline constexpr LaneMask kAllLanes = 0xff;

// A lane mask for each byte of a word, in that byte.
using ByteMask = uint32_t;

using Words [[gnu::vector_size(4 * kLanes), gnu::aligned(16)]] = uint32_t;

// What is known about the bytes of a cell: a ByteMask for each kind of mark.
using Marks [[gnu::vector_size(16)]] = uint32_t;
enum Mark : uint8_t {
  kUndefined,
  kPointer,       // Part of a pointer's handle. Such a byte is undefined too, as an integer.
  kFromVariable,  // Computed from a load of a temporary variable.
};

// A component of up to 32 bits is one cell, zero-extended, and a 64-bit one is two. A bool is 0 or
// 1, with the marks of four bytes. Lanes that are not running hold anything.
struct Cell {
  Words bits;
  Marks marks;
};

constexpr unsigned CellsPerComponent(unsigned bits) { return bits == 64 ? 2 : 1; }
// The bytes that a component of this width takes in each of its cells.
constexpr unsigned BytesPerCell(unsigned bits) { return bits == 8 || bits == 16 ? bits / 8 : 4; }
constexpr uint32_t LowBytes(unsigned count) { return UINT32_MAX >> (32 - 8 * count); }

constexpr ByteMask EveryByte(LaneMask lanes) { return lanes * 0x01010101U; }
constexpr LaneMask AnyByte(ByteMask bytes) {
  bytes |= bytes >> 16;
  return (bytes | bytes >> 8) & kAllLanes;
}
// The bits of one lane's word that the mask covers.
constexpr uint32_t BitsOfLane(ByteMask bytes, unsigned lane) {
  return (bytes >> lane & 0x01010101U) * 0xff;
}
constexpr unsigned FirstLane(LaneMask lanes) {
  return static_cast<unsigned>(std::countr_zero(lanes));
}

// Each mark, on all bytes of the lanes that have it on any.
inline Marks Smear(Marks marks) {
  marks |= marks >> 16 | marks << 16;
  return marks | marks >> 8 | marks << 24;
}

inline Words Splat(uint32_t word) { return Words{} + word; }

// All ones in the lanes of the mask.
inline Words Expand(LaneMask lanes) {
  const Words bit = {1, 2, 4, 8, 16, 32, 64, 128};
  return (Splat(lanes) & bit) == bit;
}

// The lanes in which a comparison of words holds.
template <typename Comparison>
LaneMask Where(const Comparison& holds) {
  using Bools = bool __attribute__((ext_vector_type(kLanes)));
  return __builtin_bit_cast(uint8_t, __builtin_convertvector(holds < 0, Bools));
}

inline void Blend(Words& to, const Words& from, LaneMask lanes) {
  to ^= (to ^ from) & Expand(lanes);
}

inline void Blend(Cell& to, const Cell& from, LaneMask lanes) {
  Blend(to.bits, from.bits, lanes);
  to.marks ^= (to.marks ^ from.marks) & EveryByte(lanes);
}

// Some bytes of a cell, moved to its low end.
inline Cell ExtractBytes(const Cell& cell, unsigned first, unsigned count) {
  return {cell.bits >> (8 * first) & LowBytes(count), cell.marks >> (8 * first) & LowBytes(count)};
}

// Visits the lanes of a mask from the lowest up.
struct EachLane {
  LaneMask rest;

  EachLane begin() const { return *this; }
  static EachLane end() { return {0}; }
  unsigned operator*() const { return FirstLane(rest); }
  void operator++() { rest &= rest - 1; }
  bool operator==(const EachLane&) const = default;
};

// One component of any width, in each lane.
using Wide [[gnu::vector_size(8 * kLanes), gnu::aligned(16)]] = uint64_t;

inline void Widen(const Cell* cells, unsigned bits, Wide& wide) {
  wide = __builtin_convertvector(cells[0].bits, Wide);
  if (bits == 64) wide |= __builtin_convertvector(cells[1].bits, Wide) << 32;
}

// Cuts a component to its width, and gives all its bytes the same marks.
inline void Narrow(const Wide& wide, Marks marks, unsigned bits, Cell* cells) {
  const auto mask = static_cast<uint32_t>(ir::LowBits(bits));
  cells[0] = {__builtin_convertvector(wide, Words) & mask, marks & LowBytes(BytesPerCell(bits))};
  if (bits == 64) cells[1] = {__builtin_convertvector(wide >> 32, Words), marks};
}

inline Marks MarksOf(const Cell* cells, unsigned bits) {
  return bits == 64 ? cells[0].marks | cells[1].marks : cells[0].marks;
}

// The marks of a result that is computed from operands with these marks.
inline Marks Derived(Marks operands) {
  Marks marks = Smear(operands);
  marks[kPointer] = 0;
  return marks;
}

}  // namespace passdiff::interp
