// The names by which enumerators appear in `.sir` files, pass parameters, JSON and messages.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "ir/flags.h"
#include "ir/inputs.h"
#include "ir/shader.h"

namespace passdiff::ir {

// The names of an enumeration, in its order. The argument only selects the overload, which
// argument-dependent lookup finds, so other namespaces can name their enumerations too.
using NameList = std::span<const std::string_view>;
NameList NamesOf(Access);
NameList NamesOf(AtomicOp);
NameList NamesOf(Attribute);
NameList NamesOf(Builtin);
NameList NamesOf(Interpolation);
NameList NamesOf(Mode);
NameList NamesOf(Qualifier);
NameList NamesOf(Scalar);
NameList NamesOf(Semantic);
NameList NamesOf(Space);
NameList NamesOf(Stage);

template <typename Enum>
std::string_view NameOf(Enum value) {
  return NamesOf(value)[static_cast<size_t>(value)];
}

template <typename Enum>
std::optional<Enum> FromName(std::string_view name) {
  const NameList names = NamesOf(Enum{});
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) return std::nullopt;
  return static_cast<Enum>(found - names.begin());
}

// A set is its members' names joined by `+`, as in `function+private`, or `none`.
std::string JoinNames(NameList names, uint64_t bits);
std::optional<uint64_t> SplitNames(NameList names, std::string_view text);

template <typename Enum, typename Word>
std::string NameOf(Flags<Enum, Word> flags) {
  return JoinNames(NamesOf(Enum{}), flags.bits());
}

}  // namespace passdiff::ir
