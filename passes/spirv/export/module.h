// Collects the sections of a SPIR-V module, in any order, and joins them.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <initializer_list>
#include <span>
#include <spirv/unified1/spirv.hpp>
#include <string_view>
#include <vector>

namespace passdiff::passes::spirv {

using Id = spv::Id;  // 0 names nothing.

// The operands of one instruction, as a braced list or a vector. It must not outlive them.
class Operands : public std::span<const uint32_t> {
 public:
  Operands() = default;
  Operands(std::initializer_list<uint32_t> words) : span(words.begin(), words.size()) {}
  Operands(const std::vector<uint32_t>& words) : span(words) {}  // NOLINT(*-explicit-*)
};

// A run of instructions.
struct Code {
  void Add(spv::Op op, Operands first = {}, Operands rest = {});
  void AddWithString(spv::Op op, Operands before, std::string_view text, Operands after = {});

  std::vector<uint32_t> words;
};

class Module {
 public:
  Id NewId() { return bound_++; }

  void Require(spv::Capability capability, std::string_view extension = {});
  void Enable(std::string_view extension);
  // The GLSL.std.450 instruction set.
  Id Glsl();

  // Each declares a type or a constant once. Types that differ in `variant` stay apart, and
  // `is_new` is set for one that has yet to be decorated.
  Id Type(spv::Op op, Operands operands = {}, uint64_t variant = 0, bool* is_new = nullptr);
  Id Constant(spv::Op op, Id type, Operands operands = {});
  Id Global(Id pointer_type, spv::StorageClass storage, Id initializer);

  void Name(Id id, std::string_view name);
  void Decorate(Id id, spv::Decoration decoration, Operands operands = {});
  void DecorateMember(Id id, uint32_t member, spv::Decoration decoration, Operands operands = {});

  // The entry point and its execution modes.
  Code& entry() { return entry_; }
  Code& functions() { return functions_; }

  void DropNames() { names_ = {}; }
  std::vector<uint32_t> Finish(uint32_t version) const;

 private:
  Id& Interned(spv::Op op, uint64_t variant, Operands operands);

  Id bound_ = 1;
  Id glsl_ = 0;
  std::vector<spv::Capability> required_;
  absl::flat_hash_map<uint64_t, Id> interned_;
  Code capabilities_;
  Code extensions_;
  Code entry_;
  Code names_;
  Code decorations_;
  Code globals_;
  Code functions_;
};

}  // namespace passdiff::passes::spirv
