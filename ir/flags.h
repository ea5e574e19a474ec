// A set of enumerators in one word.
#pragma once

#include <bit>
#include <cstdint>
#include <initializer_list>

namespace passdiff::ir {

// `Enum` counts from zero, and each enumerator takes the bit of that number.
template <typename Enum, typename Word = uint16_t>
class Flags {
 public:
  constexpr Flags() = default;
  constexpr Flags(Enum flag) : bits_(Bit(flag)) {}  // NOLINT(*-explicit-*): a set of one.
  constexpr Flags(std::initializer_list<Enum> flags) {
    for (const Enum flag : flags) bits_ |= Bit(flag);
  }
  static constexpr Flags FromBits(uint64_t bits) {
    Flags flags;
    flags.bits_ = static_cast<Word>(bits);
    return flags;
  }

  constexpr Word bits() const { return bits_; }
  constexpr bool empty() const { return bits_ == 0; }
  constexpr int size() const { return std::popcount(bits_); }
  // The lowest member of a set that is not empty.
  constexpr Enum first() const { return static_cast<Enum>(std::countr_zero(bits_)); }
  constexpr bool Has(Enum flag) const { return (bits_ & Bit(flag)) != 0; }
  constexpr bool HasAny(Flags other) const { return (bits_ & other.bits_) != 0; }
  constexpr bool HasAll(Flags other) const { return (bits_ & other.bits_) == other.bits_; }

  friend constexpr Flags operator|(Flags a, Flags b) { return FromBits(a.bits_ | b.bits_); }
  friend constexpr Flags operator&(Flags a, Flags b) { return FromBits(a.bits_ & b.bits_); }
  friend constexpr Flags operator-(Flags a, Flags b) { return FromBits(a.bits_ & ~b.bits_); }
  constexpr Flags& operator|=(Flags other) { return *this = *this | other; }
  constexpr Flags& operator-=(Flags other) { return *this = *this - other; }
  constexpr bool operator==(const Flags&) const = default;

  // Visits the members from the lowest up.
  struct Iterator {
    Word rest;
    constexpr Enum operator*() const { return FromBits(rest).first(); }
    constexpr void operator++() { rest &= rest - 1; }
    constexpr bool operator==(const Iterator&) const = default;
  };
  constexpr Iterator begin() const { return {bits_}; }
  constexpr Iterator end() const { return {0}; }

 private:
  static constexpr Word Bit(Enum flag) {
    return static_cast<Word>(Word{1} << static_cast<unsigned>(flag));
  }

  Word bits_ = 0;
};

}  // namespace passdiff::ir
