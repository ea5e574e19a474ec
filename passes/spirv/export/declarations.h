// The types, constants and global variables of an exported shader.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "ir/shader.h"
#include "passes/spirv/export/idioms.h"
#include "passes/spirv/export/module.h"

namespace passdiff::passes::spirv {

// In SPIR-V layout and interface decorations belong to the type, so one of ours has several forms.
struct TypeForm {
  ir::TypeId id;
  bool laid_out = false;      // Its bools are then words.
  ir::VariableId block = {};  // The variable whose block this is, or is an array of.
};

// A variable as SPIR-V sees it.
struct Root {
  Id id = 0;
  spv::StorageClass storage = spv::StorageClassFunction;
  TypeForm type;
  bool wrapped = false;  // It is the only member of a struct that the shader does not have.

  bool is_temporary() const {
    return storage == spv::StorageClassFunction || storage == spv::StorageClassPrivate;
  }
};

class Declarations {
 public:
  Declarations(const ir::Shader& shader, Idioms idioms, Module& module);

  Id Vector(ir::Scalar scalar, unsigned components = 1);
  Id Type(const TypeForm& form);
  Id Pointer(spv::StorageClass storage, Id pointee);
  TypeForm Child(const TypeForm& form, uint32_t index) const;
  bool HasBools(ir::TypeId type) const;

  // `scalars` is as in an initializer.
  Id Constant(const TypeForm& form, std::span<const uint64_t> scalars);
  Id Splat(ir::Scalar scalar, unsigned components, uint64_t bits);
  Id Uint(uint32_t value) { return ScalarConstant(ir::Scalar::kU32, value); }
  Id Undef(Id type) { return module_.Constant(spv::OpUndef, type); }

  TypeForm FormOf(ir::VariableId id) const;
  // The constant that a variable starts as, or 0.
  Id InitialValue(ir::VariableId id);
  // Whether that is stored when its function, or else the entry point, starts.
  bool StoresInitialValue(ir::VariableId id) const;
  Root DeclareGlobal(ir::VariableId id);

 private:
  Id ScalarType(ir::Scalar scalar);
  Id ScalarConstant(ir::Scalar scalar, uint64_t bits);
  Id ArrayType(const TypeForm& form);
  Id StructType(const TypeForm& form);
  Id Wrap(const TypeForm& form, bool as_block);
  void DecorateLayout(Id structure, uint32_t member, ir::TypeId type, uint32_t offset);
  // `member` is -1 for a variable.
  void DecorateInterface(Id id, int member, const ir::Decorations& decorations);
  void DecorateBuffer(Id id, const ir::Decorations& decorations);
  void RequireStorage(spv::StorageClass storage, ir::TypeId type);

  const ir::Shader& shader_;
  Idioms idioms_;
  Module& module_;
  std::array<std::array<Id, 4>, ir::kScalarCount> vectors_{};
  absl::flat_hash_map<uint64_t, Id> aggregates_;
};

}  // namespace passdiff::passes::spirv
