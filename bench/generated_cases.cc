// Usage: bazel run //bench:generated_cases -- [CASES [SIZE [COMPILER]]]
//
// How sound and how telling generated cases are: whether they verify, load into the compiler and
// come back the same, how many are inconclusive, and how much of what they observe is defined.

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "fuzz/generate/generator.h"
#include "interp/interpreter.h"
#include "ir/verify.h"

namespace passdiff {
namespace {

struct Tally {
  uint64_t instructions = 0;
  uint64_t invalid = 0;
  uint64_t refused = 0;
  uint64_t reshaped = 0;  // Read back in another form.
  uint64_t changed = 0;   // Read back with another behaviour, or not at all.
  uint64_t inputs = 0;
  uint64_t inconclusive_inputs = 0;
  uint64_t inconclusive_cases = 0;  // With any such input.
  uint64_t words = 0;
  uint64_t defined_words = 0;
};

class Examiner {
 public:
  void Examine(const ir::Case& test_case, passes::Compiler& compiler) {
    tally.instructions += test_case.shader.CountInstructions();
    if (ir::Verify(test_case.shader)) {
      ++tally.invalid;
      return;
    }
    const interp::Reference& run = interpreter_.RunReference(test_case.shader, test_case.inputs);
    const size_t inconclusive =
        run.outcomes.size() - std::ranges::count(run.outcomes, interp::Outcome::kConclusive);
    tally.inputs += run.outcomes.size();
    tally.inconclusive_inputs += inconclusive;
    if (inconclusive != 0) ++tally.inconclusive_cases;
    tally.words += run.words_through_variables;
    tally.defined_words += run.defined_words_through_variables;

    if (compiler.LoadCase(test_case)) {
      ++tally.refused;
    } else if (compiler.ReadBack(back_) || ir::Verify(back_) || interpreter_.Compare(back_)) {
      ++tally.changed;
    } else if (ir::Fingerprint(back_) != ir::Fingerprint(test_case.shader)) {
      ++tally.reshaped;
    }
  }

  Tally tally;

 private:
  interp::Interpreter interpreter_;
  ir::Shader back_;
};

double Ratio(uint64_t part, uint64_t whole) {
  return static_cast<double>(part) / static_cast<double>(whole);
}

int Run(uint64_t count, uint32_t size, const std::string& compiler) {
  const std::vector<passes::Target> targets = passes::ParseTargets({&compiler, 1}, true);
  fuzz::Generator generator;
  ir::Case test_case;
  Examiner examiner;
  for (uint64_t seed = 0; seed < count; ++seed) {
    const passes::Target& target = targets[seed % targets.size()];
    generator.Generate(seed, target, size, test_case);
    examiner.Examine(test_case, *target.compiler);
  }
  const Tally& tally = examiner.tally;
  fmt::print("{} cases of {:.1f} instructions on average\n", count,
             Ratio(tally.instructions, count));
  fmt::print("{} do not verify; {} refuses {}\n", tally.invalid, compiler, tally.refused);
  fmt::print("{} read back with another behaviour, and {} only in another form\n", tally.changed,
             tally.reshaped);
  fmt::print("{:.3f}% of the inputs are inconclusive; {:.3f}% of the cases have such an input\n",
             100 * Ratio(tally.inconclusive_inputs, tally.inputs),
             100 * Ratio(tally.inconclusive_cases, count));
  fmt::print("{:.1f}% of the observed words that passed through a variable are defined\n",
             100 * Ratio(tally.defined_words, tally.words));
  return tally.invalid + tally.refused + tally.changed == 0 ? 0 : 1;
}

}  // namespace
}  // namespace passdiff

int main(int argc, char** argv) {
  return passdiff::Run(argc > 1 ? std::stoull(argv[1]) : 1'000'000,
                       argc > 2 ? std::stoul(argv[2]) : passdiff::fuzz::kDefaultSize,
                       argc > 3 ? argv[3] : "mesa");
}
