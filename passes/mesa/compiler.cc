#include "passes/mesa/compiler.h"

#include <string>

#include "passes/mesa/arena.h"
#include "passes/mesa/call.h"
#include "passes/mesa/load.h"
#include "passes/mesa/pass_table.h"
#include "passes/mesa/read_back.h"
#include "passes/mesa/session.h"

namespace passdiff::passes::mesa {
namespace {

// Loop analysis and divergence are left out: they have preconditions of their own, and no pass of
// the table claims to preserve them.
void RequireMetadata(nir_shader* shader) {
  constexpr auto kMetadata =
      static_cast<nir_metadata>(nir_metadata_block_index | nir_metadata_dominance |
                                nir_metadata_live_defs | nir_metadata_instr_index);
  nir_foreach_function_impl(impl, shader) nir_metadata_require(impl, kMetadata);
}

// A pass with no progress can spoil these, and must not leave the blame to the next one.
bool HasInstructionMetadata(nir_shader* shader) {
  nir_foreach_function_impl(impl, shader) {
    if ((impl->valid_metadata & (nir_metadata_live_defs | nir_metadata_instr_index)) != 0) {
      return true;
    }
  }
  return false;
}

// The check of NIR_PASS, that a pass with progress has said for each function what it preserves.
// Drivers leave only the entry point before the passes that look at nothing else.
bool SaysWhatItPreserves(nir_shader* shader, const Pass& pass) {
  if (pass.name == "mesa:remove_non_entrypoints") return true;
  const bool only_entry_point =
      pass.name == "mesa:opt_large_constants" || pass.name == "mesa:lower_const_arrays_to_uniforms";
  nir_foreach_function_impl(impl, shader) {
    if (only_entry_point && !impl->function->is_entrypoint) continue;
    if ((impl->valid_metadata & nir_metadata_not_properly_reset) != 0) return false;
  }
  return true;
}

class Mesa : public Compiler {
 public:
  std::string_view name() const override { return "mesa"; }
  std::string version() const override { return PASSDIFF_MESA_VERSION; }
  std::span<const Pass> passes() const override { return Passes(); }
  std::span<const NamedPipeline> pipelines() const override { return Pipelines(); }
  std::string CallText(const Step& step) const override { return mesa::CallText(step); }

  Status Load(const ir::Shader& shader) override;
  Status LoadUnvalidated(const ir::Case& test_case) override { return Build(test_case.shader); }
  Status Run(const Step& step, bool& progress) override;
  Status ReadBack(ir::Shader& shader) override;
  std::string Print() override;

  const CallArguments& arguments() const { return arguments_; }

 private:
  Status Build(const ir::Shader& shader);
  Status RunAndValidate(const Step& step, bool& progress);

  nir_shader* shader_ = nullptr;
  nir_shader_compiler_options options_ = {};
  Budget budget_;
  CallArguments arguments_;
};

Status Mesa::Build(const ir::Shader& shader) {
  void* context = StartSession();
  shader_ = nullptr;
  budget_ = BudgetFor(shader);
  return Guard([&] { shader_ = mesa::Load(shader, context, &options_); }, verbose(), budget_);
}

Status Mesa::Load(const ir::Shader& shader) {
  const Status status = Build(shader);
  return status ? status : Validate(shader_, verbose(), budget_);
}

Status Mesa::RunAndValidate(const Step& step, bool& progress) {
  arguments_ = ArgumentsOf(step, shader_);
  options_.support_16bit_alu = arguments_.support_16bit_alu;
  bool says_what_it_preserves = true;
  bool needs_validation = true;
  Status status = Guard(
      [&] {
        if (arguments_.metadata) RequireMetadata(shader_);
        nir_metadata_set_validation_flag(shader_);
        progress = step.pass->run(*this, step.arguments);
        says_what_it_preserves = !progress || SaysWhatItPreserves(shader_, *step.pass);
        needs_validation = progress || HasInstructionMetadata(shader_);
      },
      verbose(), budget_);
  // An overflow can end in many ways, or in none, so it is named whatever else has happened.
  if (!arena::CheckNewBlocks()) {
    return Problem{.site = "writes past the end of a heap block",
                   .detail = "A build with PASSDIFF_SANITIZE=1 shows where.",
                   .taints = arena::Spilled()};
  }
  if (status) return status;
  if (needs_validation) status = Validate(shader_, verbose(), budget_);
  if (status || says_what_it_preserves) return status;
  return Problem{.kind = Problem::Kind::kContract,
                 .site = "reports progress without saying what metadata it preserves"};
}

Status Mesa::Run(const Step& step, bool& progress) {
  progress = false;
  Status status = RunAndValidate(step, progress);
  // All that Mesa could have damaged is in the arena, which the next session empties.
  if (status && !arena::Spilled()) status->taints = false;
  return status;
}

Status Mesa::ReadBack(ir::Shader& shader) {
  Status status = Guard([&] { mesa::ReadBack(shader_, shader); }, verbose(), budget_);
  if (!status) return status;
  // After a pass with no progress the validator has not run, and the pass may be to blame.
  Status refusal = Validate(shader_, verbose(), budget_);
  return refusal ? refusal : status;
}

std::string Mesa::Print() {
  if (shader_ == nullptr) return {};
  const char* text = nullptr;
  const Status status =
      Guard([&] { text = nir_shader_as_str(shader_, shader_); }, /*verbose=*/false, budget_);
  return status ? "NIR cannot print this shader: " + status->site + "\n" : text;
}

}  // namespace

const CallArguments& CurrentArguments(Compiler& compiler) {
  return static_cast<Mesa&>(compiler).arguments();
}

Compiler& MesaCompiler() {
  static Mesa compiler;
  return compiler;
}

}  // namespace passdiff::passes::mesa
