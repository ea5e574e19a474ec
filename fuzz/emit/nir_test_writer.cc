#include "fuzz/emit/nir_test_writer.h"

#include <algorithm>
#include <array>

#include "fuzz/emit/nir_body.h"
#include "fuzz/emit/nir_inputs.h"
#include "fuzz/emit/nir_names.h"
#include "fuzz/oracle/oracle.h"
#include "interp/trace.h"
#include "ir/input_error.h"
#include "passes/registry.h"

namespace passdiff::fuzz::emit {
namespace {

using ir::Op;

// A part of the evaluator, and the opcodes and the pass that call for it. The pass counts because
// once it is fixed it may emit what it does not now.
struct EvaluatorPart {
  std::string_view name;
  Op first;
  Op last;
  std::string_view pass = {};
};

constexpr auto kEvaluatorParts = std::to_array<EvaluatorPart>({
    {"param", Op::kParam, Op::kParam},
    {"call", Op::kCall, Op::kCall},
    {"memcpy", Op::kMemcpy, Op::kMemcpy},
    {"atomics", Op::kAtomic, Op::kAtomicSwap},
    {"barrier", Op::kBarrier, Op::kBarrier},
    {"descriptors", Op::kResourceIndex, Op::kLoadDescriptor},
    {"array_length", Op::kArrayLength, Op::kArrayLength},
    {"mode_is", Op::kModeIs, Op::kModeIs},
    {"interpolation", Op::kInterpAtCentroid, Op::kInterpAtVertex},
    {"discards", Op::kTerminate, Op::kDemoteIf},
    {"constant_data", Op::kLoadConstant, Op::kLoadConstant, "mesa:opt_large_constants"},
    {"registers", Op::kDeclReg, Op::kStoreRegIndirect, "mesa:lower_locals_to_regs"},
    {"scratch", Op::kLoadScratch, Op::kStoreScratch, "mesa:lower_vars_to_scratch"},
});

constexpr std::string_view kIncludes = R"(
#include <algorithm>
#include <array>
#include <list>
#include <map>
#include <set>
#include <string>
#include <unistd.h>
#include <utility>
#include <vector>

#include "nir_test.h"
#include "nir_constant_expressions.h"
)";

template <typename Test>
bool AnyInstruction(const ir::Shader& shader, const Test& test) {
  return std::ranges::any_of(shader.functions, [&](const ir::Function& function) {
    return std::ranges::any_of(function.body, test);
  });
}

uint32_t ArgumentNamed(const passes::Step& step, std::string_view name) {
  const std::vector<passes::Parameter>& parameters = step.pass->parameters;
  const auto found = std::ranges::find(parameters, name, &passes::Parameter::name);
  return found == parameters.end() ? 0 : step.arguments[found - parameters.begin()];
}

void ReplaceAll(std::string& text, std::string_view from, std::string_view to) {
  for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
}

// The table of passes has the names and parameters of Mesa 26.
std::string CallInOldMesa(const passes::Step& step, std::string call) {
  if (step.pass->name == "mesa:lower_io_vars_to_temporaries") {
    const auto modes = ir::Modes::FromBits(ArgumentNamed(step, "modes"));
    return fmt::format(
        "nir_lower_io_to_temporaries(shader, nir_shader_get_entrypoint(shader), {}, {})",
        modes.Has(ir::Mode::kOutput), modes.Has(ir::Mode::kInput));
  }
  ReplaceAll(call, "nir_opt_copy_prop(", "nir_copy_prop(");
  ReplaceAll(call, "_to_if_else_trees(", "(");
  ReplaceAll(call, "to_scratch(shader,", "to_scratch(shader, nir_var_function_temp,");
  return call;
}

class TestWriter {
 public:
  TestWriter(const ir::Case& test_case, const Oracle& oracle, const Result& result)
      : case_(test_case),
        oracle_(oracle),
        result_(result),
        failure_(result.failure),
        compiler_(passes::CompilerOf(*result.steps.back().step.pass)),
        declarations_(test_case.shader, compiler_.version() < "26", out_) {}

  std::string Run(std::string_view name) {
    out_.Need(declarations_.is_old() ? "old" : "current");
    for (const ir::FunctionId id : case_.shader.functions.ids()) {
      WriteNirBody(declarations_, id, out_);
    }
    out_.Line("nir_validate_shader(b->shader, \"before the pass\");");
    out_.Gap();
    const bool evaluates = !failure_ || failure_->kind == FailureKind::kMiscompile;
    if (evaluates) WriteExpectation();
    for (const StepRecord& record : result_.steps) {
      WritePass(record.step, failure_ && &record == &result_.steps.back());
    }
    if (evaluates) out_.Line("expect_same_behaviour(before, behaviour(b->shader, inputs));");

    const std::string stem = IdentifierStem(name);
    const std::string fixture =
        fmt::format("nir_{}_test", IdentifierStem(result_.steps.back().step.pass->name.substr(5)));
    return fmt::format(
        "{0}{1}\nnamespace {{\n\n{2}class {3} : public nir_test {{\nprotected:\n"
        "   {3}() : nir_test(\"{3}\", {4}) {{}}\n}};\n\n}} /* namespace */\n\n"
        "TEST_F({3}, {5})\n{{\n{6}}}\n",
        Heading(), kIncludes, SupportText(out_.needs()), fixture + "_" + stem,
        NirStage(case_.shader.stage),
        failure_ ? IdentifierStem(ir::NameOf(failure_->kind)) : "behaviour",
        out_.text().substr(0, out_.text().find_last_not_of('\n') + 2));
  }

 private:
  std::string Heading() const {
    std::string text = "/*\n * SPDX-License-Identifier: MIT\n *\n";
    const auto line = [&](std::string_view words) { text += " * " + CommentText(words) + "\n"; };
    if (failure_) {
      line(fmt::format("On Mesa {}, nir_{} fails here ({}):", compiler_.version(),
                       failure_->pass->name.substr(5), ir::NameOf(failure_->kind)));
      line(failure_->mismatch ? Describe(*failure_->mismatch) : failure_->site);
      if (failure_->site.find("heap") != std::string::npos) {
        line("Without AddressSanitizer the test may pass all the same.");
      }
    } else {
      line("The passes must keep the shader's behaviour.");
    }
    for (const ir::KeyValue& note : case_.notes) {
      if (note.key == "cause") line(note.value);
    }
    return text + " */\n";
  }

  uint32_t ChooseInput() const {
    if (failure_) return failure_->mismatch->input;
    uint32_t input = 0;
    while (
        input + 1 < case_.inputs.vectors.size() &&
        interp::TraceReference(case_.shader, case_.inputs, input, oracle_.run_options()).outcome !=
            interp::Outcome::kConclusive) {
      ++input;
    }
    return input;
  }

  void NeedEvaluator() {
    out_.Need("evaluator");
    const auto is_volatile_copy = [](const ir::Instruction& in) {
      return in.op == Op::kCopy && in.access.Has(ir::Access::kVolatile);
    };
    out_.Need(AnyInstruction(case_.shader, is_volatile_copy) ? "volatile copy" : "ordered stores");
    for (const EvaluatorPart& part : kEvaluatorParts) {
      const auto is_part = [&](const ir::Instruction& in) {
        return in.op >= part.first && in.op <= part.last;
      };
      const auto emits = [&](const StepRecord& record) {
        return record.step.pass->name == part.pass;
      };
      if (!AnyInstruction(case_.shader, is_part) && std::ranges::none_of(result_.steps, emits)) {
        continue;
      }
      out_.Need(part.name);
      if (!part.pass.empty()) out_.Need("offsets");
    }
    if (out_.needs().contains("barrier") && oracle_.run_options().observe_shared)
      out_.Need("shared");
  }

  // The evaluator stands in for other invocations and for interpolation in its own way, so its
  // numbers are passdiff's only in a shader that has neither.
  bool HasExactWord() const {
    return failure_ && failure_->mismatch->kind == interp::Mismatch::Kind::kValue &&
           failure_->mismatch->slot.space == ir::Space::kBuffer &&
           !AnyInstruction(case_.shader, [](const ir::Instruction& in) {
             return (in.op >= Op::kBarrier && in.op <= Op::kInterpAtVertex) ||
                    in.op == Op::kArrayLength ||
                    (in.access | in.source_access).Has(ir::Access::kVolatile);
           });
  }

  void WriteExpectation() {
    NeedEvaluator();
    BufferWords words;
    if (HasExactWord()) words.emplace(failure_->mismatch->slot, failure_->mismatch->word);
    WriteNirInputs(declarations_, case_.inputs, ChooseInput(), oracle_.run_options(), words, out_);
    if (failure_ && failure_->mismatch->kind == interp::Mismatch::Kind::kInterface) {
      out_.Need("interface");
    }
    out_.Line("const behaviour before(b->shader, inputs);");
    if (HasExactWord()) {
      const interp::Mismatch& mismatch = *failure_->mismatch;
      out_.Need("word");
      const std::string place = fmt::format("{}, {}", BufferName(mismatch.slot), mismatch.word);
      out_.Line("expect_word(before, {}, {}{});", place, NumberLiteral(mismatch.expected),
                mismatch.defined == UINT32_MAX ? "" : ", " + NumberLiteral(mismatch.defined));
    }
    out_.Gap();
  }

  // The part of the support that states the broken rule; empty if Mesa checks that rule itself.
  std::string ContractOf(const Failure& failure) const {
    if (HasSupport(failure.site)) return failure.site;
    if (failure.site.find("wildcard") != std::string::npos && !failure.site.starts_with("nir_") &&
        failure.kind == FailureKind::kInvalidIr) {
      return "wildcards";
    }
    const bool is_mesas = failure.site.find("nir_validate") != std::string::npos ||
                          failure.site.find("progress") != std::string::npos;
    if (is_mesas || failure.kind == FailureKind::kCrash || failure.kind == FailureKind::kHang ||
        failure.kind == FailureKind::kMiscompile) {
      return "";
    }
    throw ir::InputError("a test has no way to state the broken rule: " + failure.site);
  }

  void WritePass(const passes::Step& step, bool is_guilty) {
    std::string call = compiler_.CallText(step);
    if (declarations_.is_old()) call = CallInOldMesa(step, call);
    ReplaceAll(call, "(shader", "(b->shader");
    ReplaceAll(call, "&shader->", "&b->shader->");
    const bool has_16bit_alu = ArgumentNamed(step, "support_16bit_alu") != 0;
    if (std::exchange(has_16bit_alu_, has_16bit_alu) != has_16bit_alu) {
      out_.Line("options.support_16bit_alu = {};", has_16bit_alu_);
    }
    if (ArgumentNamed(step, "metadata") != 0) {
      out_.Line("nir_foreach_function_impl(impl, b->shader)");
      out_.Line(
          "   nir_metadata_require(impl, nir_metadata_control_flow | nir_metadata_live_defs | "
          "nir_metadata_instr_index);");
    }
    const std::string contract = is_guilty ? ContractOf(*failure_) : "";
    const bool is_about_progress = is_guilty && failure_->kind == FailureKind::kContract &&
                                   contract.empty() &&
                                   failure_->site.find("progress") != std::string::npos;
    if (is_guilty && failure_->kind == FailureKind::kHang) {
      out_.Line("alarm(20); /* Ends the test if the pass does not. */");
    }
    if (!contract.empty())
      out_.Line("nir_shader *original = nir_shader_clone(b->shader, b->shader);");
    if (is_about_progress) {
      WriteProgressCheck(call);
    } else {
      out_.Line("{};", call.starts_with("nir_") ? call : "(void)(" + call + ")");
    }
    if (is_guilty && failure_->kind == FailureKind::kHang) out_.Line("alarm(0);");
    out_.Line("nir_validate_shader(b->shader, \"after nir_{}\");", step.pass->name.substr(5));
    if (!contract.empty()) WriteContractCheck(step, contract);
    out_.Gap();
  }

  void WriteProgressCheck(const std::string& call) {
    out_.Line("const std::string original = nir_shader_as_str(b->shader, b->shader);");
    out_.Line("nir_metadata_set_validation_flag(b->shader);");
    out_.Line("if ({}) {{", call);
    out_.Line("   nir_metadata_check_validation_flag(b->shader);");
    out_.Line("   EXPECT_NE(original, nir_shader_as_str(b->shader, b->shader));");
    out_.Line("}} else {{");
    out_.Line("   EXPECT_EQ(original, nir_shader_as_str(b->shader, b->shader));");
    out_.Line("}}");
  }

  void WriteContractCheck(const passes::Step& step, const std::string& contract) {
    using Kind = passes::Parameter::Kind;
    out_.Need("contract");
    out_.Need(contract);
    std::string arguments;
    for (size_t i = 0; i < std::min<size_t>(step.pass->parameters.size(), 2); ++i) {
      const Kind kind = step.pass->parameters[i].kind;
      if (kind == Kind::kChoice) break;
      arguments += ", " + (kind == Kind::kModes ? NirModes(ir::Modes::FromBits(step.arguments[i]))
                                                : NumberLiteral(step.arguments[i]));
    }
    out_.Line("expect_contract(original, b->shader{});", arguments);
  }

  const ir::Case& case_;
  const Oracle& oracle_;
  const Result& result_;
  const std::optional<Failure>& failure_;
  const passes::Compiler& compiler_;
  TestBody out_;
  NirDeclarations declarations_;
  bool has_16bit_alu_ = false;
};

}  // namespace

NirTest WriteNirTest(const ir::Case& test_case, std::string_view name) {
  Oracle oracle;
  const Result& result = oracle.Check(test_case);
  if (result.verdict != Verdict::kFailed && result.verdict != Verdict::kOk) {
    throw ir::InputError(
        fmt::format("the case cannot be judged, so there is nothing to test: {}: {}",
                    ir::NameOf(result.verdict), result.reason));
  }
  if (result.steps.empty()) throw ir::InputError("the case names no pass");
  for (const StepRecord& record : result.steps) {
    if (record.step.pass->compiler_name() == "mesa") continue;
    throw ir::InputError(fmt::format("{} is not one of Mesa's passes", record.step.pass->name));
  }
  return {TestWriter(test_case, oracle, result).Run(name), result.verdict};
}

}  // namespace passdiff::fuzz::emit
