// What passdiff needs of a compiler under test.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ir/case.h"
#include "ir/shader.h"
#include "passes/pass.h"

namespace passdiff::passes {

// Why a call into a compiler did not finish.
struct Problem {
  enum class Kind : uint8_t {
    kCrash,  // An assertion, a signal or a sanitizer's report.
    kHang,
    kInvalidIr,    // The compiler's validator refused the shader.
    kContract,     // Metadata that a pass claims to preserve is stale.
    kUnsupported,  // The shader has something that the other side cannot express.
    kFrontEnd,     // Another compiler, through which the shader is read back, has failed.
  };

  Kind kind = Kind::kCrash;
  // Equal for equal causes in any process and across edits to the compiler, so it has no
  // addresses or line numbers: `nir_deref.c: nir_deref_path_init: assertion 'x' failed`.
  std::string site;
  std::string detail;        // The rest, for people.
  std::vector<void*> stack;  // Return addresses, innermost first.
  bool taints = false;       // This process's memory can no longer be trusted.
};
using Status = std::optional<Problem>;  // Nothing on success.

// A sequence of passes that a real driver runs.
struct NamedPipeline {
  std::string_view name;  // `mesa:radv`.
  std::string_view summary;
  std::string_view passes;  // As on the command line.
};

// A compiler holds one shader at a time, in its own form, and keeps that form from pass to pass.
// Every call survives the compiler's assertions, signals and hangs; after a problem, the next call
// must be Load. There is one object a compiler in a process, and one thread uses it.
class Compiler {
 public:
  virtual ~Compiler() = default;

  virtual std::string_view name() const = 0;  // `mesa`.
  virtual std::string version() const = 0;    // `26.1.6`.
  virtual std::span<const Pass> passes() const = 0;
  virtual std::span<const NamedPipeline> pipelines() const { return {}; }
  // What its IR can express.
  virtual Features features() const { return kAllFeatures; }
  // Whether it loads a case in the idioms that the case's SPIR-V form asks for.
  virtual bool has_idioms() const { return false; }

  // Whether Run finds its progress by comparing the compiler's own forms, so that it is exact.
  virtual bool progress_is_exact() const { return false; }

  // Replaces the shader, and validates it.
  virtual Status Load(const ir::Shader& shader) = 0;
  // The same for a case's own shader, for a compiler that needs more of the case.
  virtual Status LoadCase(const ir::Case& test_case) { return Load(test_case.shader); }
  // The same again, but it may leave out the validation.
  virtual Status LoadUnvalidated(const ir::Case& test_case) { return LoadCase(test_case); }
  // Runs one of its passes, and validates the result.
  virtual Status Run(const Step& step, bool& progress) = 0;
  // Replaces `shader`, whose storage it reuses. The result is not verified.
  virtual Status ReadBack(ir::Shader& shader) = 0;
  // The step as an expression in the compiler's own language, which runs the pass on `shader` and
  // gives its progress. Empty if there is no such thing.
  virtual std::string CallText(const Step& /*step*/) const { return {}; }
  // The shader in the compiler's own notation.
  virtual std::string Print() = 0;

  // While this is on, problems carry their detail and stack, and may cost far more.
  void set_verbose(bool verbose) { verbose_ = verbose; }
  bool verbose() const { return verbose_; }

 private:
  bool verbose_ = false;
};

}  // namespace passdiff::passes
