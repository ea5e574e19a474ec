// All that the generator knows while it writes one shader.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "fuzz/generate/deref_cache.h"
#include "fuzz/generate/plan.h"
#include "fuzz/random.h"
#include "ir/builder.h"
#include "ir/inputs.h"

namespace passdiff::fuzz::generate {

using ir::Mode;
using ir::Op;
using ir::TypeId;
using ir::ValueId;

// A bit for each component of a vector.
using Lanes = uint32_t;
inline constexpr Lanes kAllLanes = 0xffff;

// A bit for each scalar of a root, in declaration order. Larger roots are defined throughout.
using Scalars = uint64_t;
inline constexpr uint32_t kMaxTrackedScalars = 64;

// Where accesses start: a variable, or a pointer that is in scope.
struct Root {
  uint32_t serial = 0;  // Tells apart the roots that have had one slot; 0 in a free slot.
  ir::VariableId variable;
  ValueId pointer;
  ir::FunctionId function;  // The only one that can reach it, if any.
  TypeId type;
  ir::Modes modes;
  bool writable = true;
  bool given = false;     // Defined throughout, whatever has been stored.
  bool doubtful = false;  // Some runs may read undefined values from it.
  Lanes read_lanes = kAllLanes;
  Lanes write_lanes = kAllLanes;
  Scalars unread = 0;  // Stored, and not loaded since.

  // A view of a vector that is longer than the memory behind it, so it cannot be used whole.
  bool overhangs() const { return pointer && write_lanes != kAllLanes; }
};

inline constexpr unsigned kMaxRoots = 24;
// For each root, the scalars that are defined on every path to a point.
using Definedness = std::array<Scalars, kMaxRoots>;

// An index from `low` to `high`, both included. With no value, it is the constant `low`.
struct Index {
  ValueId value;
  uint32_t low = 0;
  uint32_t high = 0;
  bool is_wildcard = false;

  bool operator==(const Index&) const = default;
};

// A part of a root, by the way there. Unlike a deref it outlives its block.
struct Place {
  static constexpr unsigned kMaxDepth = 10;

  unsigned root = 0;
  uint32_t serial = 0;
  ir::FunctionId function;  // Where the indices' values belong.
  TypeId type;
  bool out_of_bounds = false;
  unsigned depth = 0;
  std::array<Index, kMaxDepth> path;
};

struct Value {
  ValueId id;
  ir::Shape shape;
  Lanes lanes = 0;  // Those that may be used.
};

struct LoopState {
  bool may_continue = false;
  ValueId trip;  // Counts the trips of the innermost loop that makes several, if there is one.
  Definedness at_break;
  Definedness at_continue;
};

// A function that is being written.
struct Frame {
  ir::FunctionId id;
  ValueId seed;                   // Four words from the input, loaded at the top.
  std::vector<uint8_t> hidden;    // By value: its block no longer dominates the end of the body.
  std::vector<Value> values;      // In scope, and defined.
  std::vector<Value> unobserved;  // In scope, and still to reach the results.
  std::vector<Index> indices;
  DerefCache derefs;
  std::array<ValueId, 16> small_indices;
  LoopState* loop = nullptr;  // The innermost.
  bool in_continuing = false;
  unsigned nesting = 0;
  Definedness at_return;
};

// A function that has been written, and how to call it again.
struct Callee {
  struct Parameter {
    ir::Shape shape;
    TypeId pointee;  // Of a pointer.
    ir::Modes modes;
  };

  ir::FunctionId id;
  ir::FunctionId caller;
  ValueId first_call;
  uint32_t cost = 0;  // Instructions, with those of its own callees.
  unsigned parameter_count = 0;
  std::array<Parameter, 3> parameters;
};

// The layout of what faces the outside, and the variables that every function shares.
struct Interface {
  ir::VariableId seed;
  ir::VariableId results;  // A buffer that folded values are stored to.
  uint32_t result_count = 0;
  uint32_t next_result = 0;
  uint32_t next_binding = 0;
  int32_t next_uniform = 0;
  int32_t next_input = 0;
  int32_t next_output = 0;
  ir::Flags<ir::Builtin, uint32_t> builtins;
  bool has_push_constants = false;
};

inline constexpr unsigned kMaxCallNesting = 3;

struct Scene {
  Random random{0};
  Plan plan;
  ir::Shader* shader = nullptr;
  ir::Inputs* inputs = nullptr;
  Interface interface;

  std::vector<TypeId> palette;  // The few types that variables share, so that copies find partners.
  std::array<Root, kMaxRoots> roots;
  Definedness defined{};
  uint32_t serials = 0;
  std::array<Place, 6> recent;
  uint32_t recent_count = 0;

  std::array<Frame, kMaxCallNesting + 1> frames;
  unsigned call_depth = 0;
  std::vector<ir::FunctionId> unwritten;
  std::vector<Callee> callees;
  uint32_t finished_size = 0;     // Instructions of the functions in `callees`.
  uint32_t repeats = 1;           // The most times that the current point runs in one call.
  uint32_t inlined_size = 0;      // What calls to existing functions add to the work of a run.
  bool never_runs = false;        // No input reaches the current point.
  std::vector<uint32_t> weights;  // Running sums, one a kind of statement.

  Frame& frame() { return frames[call_depth]; }
  const Frame& frame() const { return frames[call_depth]; }
  ir::Builder builder() { return {*shader, frame().id}; }
  ir::Function& function() { return shader->functions[frame().id]; }
  ir::TypeTable& types() const { return shader->types; }
  const ir::Type& operator[](TypeId type) const { return shader->types[type]; }
  bool is_kernel() const { return plan.stage == ir::Stage::kKernel; }
  // Of the writable memory that the outside sees.
  Mode buffer_mode() const { return is_kernel() ? Mode::kGlobal : Mode::kBuffer; }
  bool Has(Feature feature) const { return plan.Has(feature); }
  // Whether the feature is on, and then by chance.
  bool Sometimes(Feature feature, uint32_t percent) {
    return Has(feature) && random.Percent(percent);
  }

  // The instructions so far.
  uint32_t size() const {
    uint32_t total = finished_size;
    for (unsigned i = 0; i <= call_depth; ++i) total += shader->functions[frames[i].id].body.size();
    return total;
  }
  bool InScope(ValueId id) const {
    return id && (id.index() >= frame().hidden.size() || frame().hidden[id.index()] == 0);
  }
  bool CanReach(const Root& root) const {
    return root.serial != 0 && (!root.function || root.function == frame().id) &&
           (!root.pointer || InScope(root.pointer));
  }
};

}  // namespace passdiff::fuzz::generate
