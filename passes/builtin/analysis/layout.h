// Where the parts of a type lie in constant data, whatever layout the type declares.
#pragma once

#include <cstdint>
#include <vector>

#include "passes/builtin/common.h"

namespace passdiff::passes::builtin {

// A bool takes 32 bits under both.
enum class LayoutRule : uint8_t {
  kNatural,  // Each scalar is aligned to its size.
  kVec4,     // Each scalar, vector and column starts at a multiple of 16 bytes.
};

// Covers the types that the table has when it is made.
class Layout {
 public:
  Layout(const ir::TypeTable& types, LayoutRule rule);

  // To the end of the last scalar.
  uint64_t Size(TypeId type) const { return Of(type).size; }
  uint32_t Alignment(TypeId type) const { return Of(type).alignment; }
  // Of a member, element, column or component.
  uint64_t ChildOffset(TypeId type, uint32_t index) const;

 private:
  struct Extent {
    uint64_t size = 0;
    uint64_t step = 0;  // From one child to the next, in all but a struct.
    uint32_t alignment = 1;
    uint32_t first_member = 0;  // In `member_offsets_`.
  };

  Extent Of(TypeId id) const;
  Extent Measure(TypeId id);

  const ir::TypeTable& types_;
  LayoutRule rule_;
  std::vector<Extent> extents_;  // Of the table's own types.
  std::vector<uint64_t> member_offsets_;
};

}  // namespace passdiff::passes::builtin
