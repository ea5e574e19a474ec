// What a run needs to know about each instruction, worked out once for all inputs.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "interp/lanes.h"
#include "ir/shader.h"

namespace passdiff::interp {

struct Decoded {
  uint32_t cell = 0;  // The first that holds its value.
  // For a deref, its pointer's number; for a register, its number; for a marker that starts a
  // branch or part of a loop, the marker that ends it.
  uint32_t link = 0;
  uint32_t loop = 0;  // The innermost one around it, counting from 1; else 0.
  ir::Shape shape;
  // Whether something reads its cells. Most derefs and indices are only followed.
  bool is_read = false;
  // Whether it is used after its loop, so that lanes which left earlier must keep their value.
  bool outlives_loop = false;

  unsigned cell_count() const { return shape.components * CellsPerComponent(shape.bits); }
};

struct Register {
  ir::FunctionId function;
  ir::TypeId type;
};

// Functions do not recurse, so each value has cells of its own for the whole run.
class Program {
 public:
  void Decode(const ir::Shader& shader);

  const Decoded* Of(ir::FunctionId function) const { return decoded_.data() + starts_[function]; }
  uint32_t instruction_count() const { return instruction_count_; }
  uint32_t cell_count() const { return cell_count_; }
  uint32_t pointer_count() const { return pointer_count_; }
  std::span<const Register> registers() const { return registers_; }
  bool has_descriptors() const { return has_descriptors_; }

 private:
  struct Loop {
    uint32_t start = 0;
    uint32_t outer = 0;
    uint32_t end = UINT32_MAX;  // Until the decoder gets there.
  };

  void DecodeFunction(const ir::Function& function, ir::FunctionId id, Decoded* decoded);
  // Returns the loop that the next instruction is in.
  uint32_t LinkMarker(ir::Op op, uint32_t position, uint32_t loop, Decoded* decoded);
  void NoteUses(const ir::Function& function, ir::ValueId user, Decoded* decoded) const;
  void NotePhiUses(const ir::Function& function, ir::ValueId phi, Decoded* decoded) const;

  std::vector<Decoded> decoded_;
  ir::IdVector<ir::FunctionId, uint32_t> starts_;
  std::vector<Register> registers_;
  uint32_t instruction_count_ = 0;
  uint32_t cell_count_ = 0;
  uint32_t pointer_count_ = 0;
  bool has_descriptors_ = false;

  std::vector<Loop> loops_;
  std::vector<uint32_t> open_markers_;
  std::vector<ir::ValueId> phis_;
};

}  // namespace passdiff::interp
