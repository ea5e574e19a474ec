// Variables: where they live, how the outside world finds them, and what they start as.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "ir/flags.h"
#include "ir/id.h"

namespace passdiff::ir {

enum class Mode : uint8_t {
  kFunction,
  kPrivate,
  kInput,
  kOutput,
  kSystemValue,
  kUniform,  // A loose uniform, outside any block.
  kPushConstant,
  kUniformBuffer,
  kBuffer,  // A storage buffer.
  kShared,
  kGlobal,    // A kernel's global memory, bound as a buffer is.
  kConstant,  // A kernel's constant memory, which holds its initializer.
};
using Modes = Flags<Mode>;

inline constexpr Modes kTemporaryModes = {Mode::kFunction, Mode::kPrivate};
inline constexpr Modes kInterfaceModes = {Mode::kInput, Mode::kOutput, Mode::kSystemValue};
inline constexpr Modes kReadOnlyModes = {Mode::kInput,         Mode::kSystemValue,
                                         Mode::kUniform,       Mode::kPushConstant,
                                         Mode::kUniformBuffer, Mode::kConstant};
// Memory that other invocations see too: barriers and volatile accesses count here.
inline constexpr Modes kCoherentModes = {Mode::kBuffer, Mode::kShared, Mode::kGlobal};
// The only modes that one pointer may have several of.
inline constexpr Modes kGenericModes = {Mode::kFunction, Mode::kPrivate, Mode::kShared,
                                        Mode::kGlobal};

// Where a deref can point to one component of a vector.
inline constexpr Modes kComponentIndexableModes =
    kGenericModes | Modes{Mode::kOutput, Mode::kSystemValue, Mode::kPushConstant,
                          Mode::kUniformBuffer, Mode::kBuffer};

// Qualifiers of a variable, or of one access.
enum class Access : uint8_t {
  kCoherent,
  kVolatile,
  kRestrict,
  kNonWritable,
  kNonReadable,
  kCanReorder,
};
using AccessFlags = Flags<Access>;

enum class Builtin : uint8_t {
  kNone,
  kPosition,
  kPointSize,
  kClipDistance,
  kCullDistance,
  kLayer,
  kViewportIndex,
  kPrimitiveId,
  kFragCoord,
  kPointCoord,
  kFrontFacing,
  kFragDepth,
  kSampleId,
  kSamplePosition,
  kSampleMask,
  kHelperInvocation,
  kVertexIndex,
  kInstanceIndex,
  kBaseVertex,
  kBaseInstance,
  kDrawIndex,
  kViewIndex,
  kLocalInvocationId,
  kLocalInvocationIndex,
  kGlobalInvocationId,
  kWorkgroupId,
  kNumWorkgroups,
  kSubgroupSize,
  kSubgroupInvocation,
};

enum class Interpolation : uint8_t { kNone, kSmooth, kFlat, kNoPerspective, kExplicit };

enum class Qualifier : uint8_t {
  kReadOnly,
  kHidden,  // Made by the compiler: the application does not see it.
  kCentroid,
  kSample,
  kInvariant,
  kCompact,           // An array of scalars that packs four to a location.
  kFramebufferFetch,  // An output that starts as the framebuffer's value.
  kAliased,           // A shared block. All of them overlap from offset 0.
};
using Qualifiers = Flags<Qualifier>;

inline constexpr int32_t kNoLocation = -1;

// What a variable declares, or one member of a per-member block.
struct Decorations {
  Mode mode = Mode::kFunction;
  Builtin builtin = Builtin::kNone;
  Interpolation interpolation = Interpolation::kNone;
  uint8_t component = 0;  // The first 32-bit component used in the location.
  Qualifiers qualifiers;
  AccessFlags access;
  int32_t location = kNoLocation;  // Of an input, output or uniform.
  uint32_t set = 0;                // With `binding`, of a buffer or a global.
  uint32_t binding = 0;

  bool operator==(const Decorations&) const = default;
};

struct Initializer {
  enum class Kind : uint8_t { kNone, kNull, kConstant, kPointer };

  Kind kind = Kind::kNone;
  std::vector<uint64_t> scalars;  // kConstant: each scalar's bits, in declaration order.
  VariableId pointee;             // kPointer: the variable whose address this one holds.

  explicit operator bool() const { return kind != Kind::kNone; }
};

struct Variable {
  std::string name;  // For people only: it may be empty, or shared with another variable.
  TypeId type;
  FunctionId function;  // The owner, exactly if the mode is kFunction.
  Decorations decorations;
  // For a per-member block, or arrays of one: an entry a member, which overrides `decorations`.
  std::vector<Decorations> members;
  Initializer initializer;

  Mode mode() const { return decorations.mode; }
};

}  // namespace passdiff::ir
