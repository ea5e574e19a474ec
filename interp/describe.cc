// The words for outcomes and mismatches.
#include <fmt/core.h>

#include <array>

#include "interp/interpreter.h"

namespace passdiff::interp {
namespace {

std::string DescribeSlot(ir::Slot slot) {
  if (slot.space == ir::Space::kBuiltin) {
    return fmt::format("builtin {}", ir::NameOf(static_cast<ir::Builtin>(slot.index)));
  }
  if (slot.set == kSharedSet) return fmt::format("shared variable {}", slot.index);
  if (slot.set != 0) return fmt::format("{} {}.{}", ir::NameOf(slot.space), slot.set, slot.index);
  return fmt::format("{} {}", ir::NameOf(slot.space), slot.index);
}

// Undefined digits are shown as `?`.
std::string DescribeWord(uint32_t word, uint32_t defined) {
  std::string text = fmt::format("0x{:08x}", word);
  for (unsigned digit = 0; digit < 8; ++digit) {
    if ((defined >> (4 * digit) & 15) == 0) text[9 - digit] = '?';
  }
  return text;
}

// The layout is that of Declaration::traits.
std::string DescribeTraits(uint32_t traits) {
  return fmt::format("{} (interpolation {}, qualifiers {})",
                     ir::NameOf(static_cast<ir::Mode>(traits & 0xff)),
                     ir::NameOf(static_cast<ir::Interpolation>(traits >> 8 & 0xff)),
                     ir::NameOf(ir::Qualifiers::FromBits(traits >> 16)));
}

}  // namespace

ir::NameList NamesOf(Outcome /*unused*/) {
  static constexpr std::array<std::string_view, kOutcomeCount> kNames = {
      "conclusive",
      "out_of_bounds_write",
      "undefined_branch",
      "undefined_address",
      "undefined_reinterpretation",
      "misaligned_access",
      "forbidden_alias",
      "out_of_fuel"};
  return kNames;
}

ir::NameList NamesOf(Mismatch::Kind /*unused*/) {
  static constexpr auto kNames =
      std::to_array<std::string_view>({"value", "interface", "discard", "event", "outcome"});
  return kNames;
}

std::string Describe(const Mismatch& mismatch) {
  const std::string place = fmt::format("{}, word {}", DescribeSlot(mismatch.slot), mismatch.word);
  const std::string words =
      fmt::format("expected {}, got {}", DescribeWord(mismatch.expected, mismatch.defined),
                  DescribeWord(mismatch.actual, mismatch.defined));
  switch (mismatch.kind) {
    case Mismatch::Kind::kValue:
      return fmt::format("{}: {}", place, words);
    case Mismatch::Kind::kInterface:
      return fmt::format("{}: expected {}, got {}", place, DescribeTraits(mismatch.expected),
                         DescribeTraits(mismatch.actual));
    case Mismatch::Kind::kDiscard:
      return mismatch.expected != 0 ? "the fragment is no longer discarded"
                                    : "the fragment is now discarded";
    case Mismatch::Kind::kEvent:
      if (mismatch.defined == 0)
        return "a barrier or a volatile store is lost, new or out of order";
      return fmt::format("{}, at a barrier or a volatile store: {}", place, words);
    case Mismatch::Kind::kOutcome:
      break;
  }
  return fmt::format("the run now ends in {}", ir::NameOf(mismatch.outcome));
}

}  // namespace passdiff::interp
