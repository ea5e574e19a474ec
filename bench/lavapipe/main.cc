// passdiff with one more pass, `lavapipe:run`, which fails on a case that lavapipe disagrees on or
// dies of. It is there for `reduce`:
//
//   passdiff reduce lavapipe-17.sir --pass lavapipe:run -o small.sir

#include <string>

#include "bench/lavapipe/cross_check.h"
#include "cli/program.h"
#include "fuzz/process/child.h"
#include "passes/registry.h"

namespace passdiff::bench {
namespace {

class Lavapipe : public passes::Compiler {
 public:
  std::string_view name() const override { return "lavapipe"; }
  std::string version() const override { return "installed"; }
  std::span<const passes::Pass> passes() const override { return {&pass_, 1}; }
  std::string Print() override { return {}; }

  passes::Status Load(const ir::Shader& shader) override {
    case_.shader = shader;
    return std::nullopt;
  }

  passes::Status LoadCase(const ir::Case& test_case) override {
    case_ = test_case;
    return std::nullopt;
  }

  passes::Status Run(const passes::Step& /*step*/, bool& progress) override {
    progress = false;
    const fuzz::TaskResult task = fuzz::RunTask([&] {
      Device device(/*optimizes=*/false);
      const Opinion opinion = CrossCheck(device, case_);
      return opinion.kind == Opinion::Kind::kDisagrees ? opinion.reason : "";
    });
    if (!task.death.empty()) return passes::Problem{.site = "lavapipe dies", .detail = task.death};
    if (task.output.empty()) return std::nullopt;
    return passes::Problem{.kind = passes::Problem::Kind::kContract,
                           .site = "lavapipe agrees with the interpreter",
                           .detail = task.output};
  }

  passes::Status ReadBack(ir::Shader& shader) override {
    shader = case_.shader;
    return std::nullopt;
  }

 private:
  passes::Pass pass_ = {.name = "lavapipe:run",
                        .summary = "Runs the shader on lavapipe",
                        .rewrites_arithmetic = true};
  ir::Case case_;
};

}  // namespace
}  // namespace passdiff::bench

int main(int argc, char** argv) {
  static passdiff::bench::Lavapipe lavapipe;
  passdiff::passes::AddCompiler(lavapipe);
  return passdiff::cli::Main(argc, argv);
}
