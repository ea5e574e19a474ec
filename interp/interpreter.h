// The reference interpreter, and the refinement check. docs/oracle.md states the rules.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ir/inputs.h"
#include "ir/names.h"
#include "ir/shader.h"

namespace passdiff::interp {

struct Options {
  // Some pass rewrites arithmetic, so results that implementations may differ on are undefined.
  bool loose_arithmetic = false;
  // Every pass keeps shared variables as they are, so a release observes them.
  bool observe_shared = true;
  // No other invocation runs, so barriers, volatile loads and interpolation change no value. This
  // gives what a device gives, and hides the mistakes that passes make with them.
  bool alone = false;
  // The steps that the reference run may take. A run after a pass gets far more.
  uint64_t fuel = 1U << 26;
};

// How the run of one input ended. All but the first make a reference run inconclusive.
enum class Outcome : uint8_t {
  kConclusive,
  kOutOfBoundsWrite,
  kUndefinedBranch,
  kUndefinedAddress,
  kUndefinedReinterpretation,
  kMisalignedAccess,
  kForbiddenAlias,
  kOutOfFuel,
};
inline constexpr unsigned kOutcomeCount = 8;
ir::NameList NamesOf(Outcome);

// What the reference run found. It is valid until the next one.
struct Reference {
  std::span<const Outcome> outcomes;  // One an input.
  // Whether some conclusive input observes a defined value that the shader wrote, or an event.
  bool observes_anything = false;
  // Over the conclusive inputs: the observed words that the shader computed from a load of a
  // temporary variable, and those of them that are defined.
  uint64_t words_through_variables = 0;
  uint64_t defined_words_through_variables = 0;
};

// In a mismatch, a buffer slot with this set stands for the shared variable of that number.
inline constexpr uint32_t kSharedSet = UINT32_MAX;

// The first way in which a shader fails to refine the reference.
struct Mismatch {
  enum class Kind : uint8_t {
    kValue,      // A word at exit.
    kInterface,  // The mode or the interpolation of a slot.
    kDiscard,
    kEvent,    // What a barrier releases, or the sequence of volatile stores.
    kOutcome,  // The run went wrong where the reference did not.
  };

  Kind kind = Kind::kValue;
  uint32_t input = 0;
  Outcome outcome = Outcome::kConclusive;
  ir::Slot slot;
  uint32_t word = 0;
  uint32_t expected = 0;
  uint32_t actual = 0;
  uint32_t defined = UINT32_MAX;  // The bits of `expected` that count. The others are 0 in both.

  bool operator==(const Mismatch&) const = default;
};
ir::NameList NamesOf(Mismatch::Kind);

// One line, such as `buffer 1, word 3: expected 0x00000005, got 0x00000007`.
std::string Describe(const Mismatch& mismatch);

struct ObservedSlot {
  ir::Slot slot;
  std::vector<std::optional<uint32_t>> words;  // Nothing where any bit is undefined.
};

// What the outside world sees of one input's run.
struct Observation {
  bool discarded = false;
  std::vector<ObservedSlot> slots;  // Outputs and writable buffers, sorted.
};

// Runs all the inputs of a case together, and keeps its storage from case to case. Shaders must
// verify.
class Interpreter {
 public:
  Interpreter();
  ~Interpreter();

  // Runs a shader, tracking what is undefined. `inputs` must outlive the calls that follow; the
  // shader need not.
  const Reference& RunReference(const ir::Shader& shader, const ir::Inputs& inputs,
                                const Options& options = {});
  // Runs another shader on the reference's conclusive inputs, and compares.
  std::optional<Mismatch> Compare(const ir::Shader& after);
  // What the reference observed for one input.
  Observation Observe(uint32_t input) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace passdiff::interp
