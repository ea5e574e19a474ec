// Writes one function. Its methods lie in a file for each kind of instruction.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <optional>
#include <vector>

#include "ir/cfg.h"
#include "ir/shader.h"
#include "passes/spirv/export/declarations.h"
#include "passes/spirv/export/idioms.h"
#include "passes/spirv/export/module.h"

namespace passdiff::passes::spirv {

// An idiom moves no larger aggregate for the sake of one part.
inline constexpr uint32_t kMaxMovedScalars = 32;

// What the functions of one module share.
struct ExportContext {
  ExportContext(const ir::Shader& shader, uint32_t seed);

  const ir::Shader& shader;
  Idioms idioms;
  bool version14;
  Module module;
  Declarations declare;
  ir::IdVector<ir::VariableId, Root> globals;
  ir::IdVector<ir::FunctionId, std::vector<ir::VariableId>> locals;
  absl::flat_hash_map<uint64_t, Id> instances;  // By callee and bindings.
};

// How an argument reaches its callee. SPIR-V passes pointers to whole variables only, and not to
// buffers at all, so a function is written once for each way in which it is called.
struct Binding {
  enum class Kind : uint8_t {
    kValue,
    kPointer,      // The root is a parameter, and so is each array index below it.
    kGlobal,       // The same, but the callee names the root itself.
    kValueResult,  // The pointee is a parameter, and its last value is returned.
  };
  static constexpr uint32_t kIndexed = UINT32_MAX;

  Kind kind = Kind::kValue;
  Root root;
  std::vector<uint32_t> path = {};  // A member, or kIndexed, for each level.
};

class FunctionExporter {
 public:
  FunctionExporter(ExportContext& context, ir::FunctionId function);

  // Adds the function to the module, after those that it calls.
  Id Export(const std::vector<Binding>& bindings);

 private:
  using ValueId = ir::ValueId;
  using PlaceId = ir::Id<struct PlaceTag>;

  // Where a deref points. A root has no parent.
  struct Place {
    Root root;
    TypeForm type;
    PlaceId parent;
    Id index = 0;                     // With a parent but no index, it is a wildcard.
    std::optional<uint32_t> literal;  // The index, if it is a constant in range.
    Id pointer = 0;                   // Nothing if each use makes its own access chain.
    bool is_own = false;              // It lies in a local of this function.
    bool is_exact = true;             // Every index down to here is a literal.
  };

  // Our values are bits, and SPIR-V's have a type, so each use converts as it needs to. Constants
  // and undefs have no entry: they are made in the type that the use wants.
  struct Value {
    Id id = 0;
    ir::Scalar scalar = ir::Scalar::kBool;
    PlaceId place;    // Of a pointer, which has no id.
    Id variable = 0;  // That holds a phi.
    bool is_typed = false;
  };

  // A block that branches lead to.
  struct Join {
    Id label = 0;
    ValueId first;              // Its first instruction, where its phis are.
    bool in_variables = false;  // Its phis must be.
    std::vector<Id> predecessors;
    std::vector<Id> sources;  // For each predecessor, a value for each phi.
  };

  struct Loop {
    Join merge;
    Join latch;
    bool in_latch = false;
    // Only the last block of a continue construct may leave the loop. Where there are other breaks,
    // they set this variable and branch to that block, and variables hold the loop's phis.
    Id leaves = 0;
    Id last = 0;
  };

  // A run of stores that fills an aggregate.
  struct Filling {
    PlaceId whole;
    std::vector<Id> parts;
  };

  // A local whose value is in an id. Memory is behind until the value is released.
  struct Held {
    PlaceId root;
    Id value = 0;
  };

  // function_exporter.cc
  Id Emit(spv::Op op, Id type, Operands first, Operands rest = {});
  Id AddLocal(Id type, Id initial = 0);
  void DeclareLocals();
  void Instruction(ValueId id);
  std::vector<Id> BindParameters(const std::vector<Binding>& bindings, Code& header);
  Binding BindPointer(ValueId call, unsigned argument, bool may_return, std::vector<Id>& values);
  void Call(ValueId id);
  void Return();

  // control_flow.cc
  void Region(ValueId first, ValueId end);
  void If(const ir::Construct& construct);
  ValueId SoleJump(const ir::Construct& construct) const;
  void BranchIf(const ir::Construct& construct, Join& target, Join& next, ValueId next_edge);
  Id Opposite(ValueId condition);
  void AddDeadEdge(Join& merge);
  bool TryDirectJump(const ir::Construct& construct);
  void Jump(ValueId id);
  void Discard(ValueId id);
  Join NewJoin(ValueId marker) { return {.label = module_.NewId(), .first = marker.next()}; }
  ir::IdRange<ValueId> Phis(const Join& join) const;
  Id PhiType(ValueId phi);
  void Depart(ValueId edge, Join& target);
  void Branch(ValueId edge, Join& target);
  std::vector<Id> MergeSources(const Join& join);
  void Arrive(const Join& join);
  void LoadPhiVariables(const Join& join);
  void StartBlock(Id label);
  void EndBlock(spv::Op op, Operands operands = {});

  // loops.cc
  void WriteLoop(const ir::Construct& construct);
  ValueId FinalTest(const ir::Construct& loop) const;
  bool BreaksEarly(const ir::Construct& loop) const;
  void WriteLatch(const ir::Construct& construct, Join& header);
  void WriteContinuing(const ir::Construct& construct, Join& header);
  void BreakFromContinuing(ValueId jump);

  // arithmetic.cc
  void Define(ValueId id, Id value, ir::Scalar scalar);
  ir::Scalar ScalarOf(ValueId id) const;
  Id Use(const ir::Operand& operand, unsigned components, ir::Scalar scalar);
  Id Use(ValueId id, ir::Scalar scalar) { return Use(id, function_[id].shape.components, scalar); }
  Id Argument(ValueId id, unsigned operand, ir::Scalar scalar);
  void Alu(ValueId id);
  void AluFromTable(ValueId id);
  Id ShiftCount(ValueId id);
  void Gather(ValueId id);
  void FromBool(ValueId id);
  Id IsNotZero(Id value, ir::Scalar scalar, unsigned components);
  void HighHalf(ValueId id, spv::Op op);
  void SplitExponent(ValueId id);
  void Bitfield(ValueId id, spv::Op op);
  void MultiplyWide(ValueId id);
  void CompareVectors(ValueId id, bool all_equal);
  void WithOne(ValueId id);
  void HighWord(ValueId id);

  // places.cc
  PlaceId AddRoot(const Root& root, bool is_own);
  PlaceId AddChild(PlaceId parent, uint32_t index);
  PlaceId AddElement(PlaceId parent, Id index);
  PlaceId PlaceOf(ValueId id, unsigned operand) const;
  PlaceId DescriptorPlace(ValueId descriptor);
  PlaceId IndexedPlace(PlaceId parent, ValueId index);
  void Deref(ValueId id);
  Id PointerTo(PlaceId id);
  const ir::Type& TypeAt(PlaceId id) const { return shader_.types[places_[id].type.id]; }

  // memory.cc
  Id Read(PlaceId place, ir::AccessFlags access = {});
  void Write(PlaceId place, Id value, ir::AccessFlags access = {});
  PlaceId Enclosing(PlaceId place, Idiom idiom, std::vector<uint32_t>& indices) const;
  void Load(ValueId id);
  void Store(ValueId id);
  void MaskedStore(ValueId id);
  bool StartsFilling(ValueId store) const;
  void Atomic(ValueId id);
  void Barrier(ValueId id);
  void Interpolate(ValueId id);
  void ArrayLength(ValueId id);

  // held_values.cc
  bool AccessHeldValue(ValueId id);
  void StoreIntoHeldValue(ValueId store, std::vector<uint32_t>& indices);
  void Release();

  // copies.cc
  void Copy(PlaceId to, PlaceId from, const ir::Instruction& copy);
  PlaceId FirstWildcard(PlaceId place) const;
  PlaceId Substitute(PlaceId place, PlaceId wildcard, uint32_t index);
  Id Convert(Id value, const TypeForm& from, const TypeForm& to);
  Id Rebuild(Id value, const TypeForm& from, const TypeForm& to);
  Id Assemble(const TypeForm& type, const std::vector<Id>& parts, bool by_insertion);

  ExportContext& context_;
  const ir::Shader& shader_;
  const Idioms& idioms_;
  Module& module_;
  Declarations& declare_;
  ir::FunctionId id_;
  const ir::Function& function_;
  ir::Cfg cfg_;

  Code variables_;
  Code hoisted_code_;
  Code body_;
  Id block_ = 0;  // The open block's label; 0 while no branch leads here.
  std::vector<Loop> loops_;
  ir::IdVector<ValueId, Value> values_;
  ir::IdVector<PlaceId, Place> places_;
  absl::flat_hash_map<uint32_t, PlaceId> roots_;  // By variable.
  std::vector<Value> parameters_;
  PlaceId result_;  // What a return gives back.
  Filling filling_;
  Held held_;
  absl::flat_hash_map<uint64_t, Id> hoisted_;  // By the chain's operands.
};

}  // namespace passdiff::passes::spirv
