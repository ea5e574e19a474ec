#include "fuzz/oracle/oracle.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>

#include "ir/builder.h"
#include "ir/edit.h"
#include "ir/text.h"
#include "passes/ir_compiler.h"
#include "passes/registry.h"

namespace passdiff::fuzz {
namespace {

using ir::Op;
using passes::Arguments;
using passes::RunOnIr;

ir::Function& Main(ir::Shader& shader) { return shader.functions[shader.entry]; }

bool HasUndef(const ir::Shader& shader) {
  return std::ranges::count(shader.functions[shader.entry].body, Op::kUndef, &ir::Instruction::op) >
         0;
}

bool Idle(ir::Shader& /*shader*/) { return false; }
bool Boast(ir::Shader& /*shader*/) { return true; }
bool Clean(ir::Shader& shader) { return ir::RemoveDeadCode(shader, shader.entry); }
bool CleanQuietly(ir::Shader& shader) { return Clean(shader) && HasUndef(shader); }
bool Miscompile(ir::Shader& shader) { return ++Main(shader).literals.back() != 0; }
bool Crash(ir::Shader& /*shader*/) { std::abort(); }
bool Corrupt(ir::Shader& shader) {
  Main(shader).body.back().write_mask = 0xff;
  return true;
}

passes::Precondition NoUndef(std::string_view established_by) {
  return {.name = "no undef",
          .holds = [](const ir::Shader& shader, const Arguments&) { return !HasUndef(shader); },
          .established_by = established_by};
}

std::vector<passes::Pass> TestPasses() {
  const passes::Postcondition no_undef_left = {
      .name = "no undef is left",
      .holds = [](const ir::Shader&, const ir::Shader& after, const Arguments&) {
        return !HasUndef(after);
      }};
  return {
      {.name = "t:idle", .run = RunOnIr<Idle>},
      {.name = "t:clean", .postconditions = {no_undef_left}, .run = RunOnIr<Clean>},
      {.name = "t:lazy", .postconditions = {no_undef_left}, .run = RunOnIr<Idle>},
      {.name = "t:quiet", .run = RunOnIr<CleanQuietly>},
      {.name = "t:boastful", .run = RunOnIr<Boast>},
      {.name = "t:endless", .repeated_by = "a driver", .run = RunOnIr<Boast>},
      {.name = "t:wrong", .run = RunOnIr<Miscompile>},
      {.name = "t:crash", .run = RunOnIr<Crash>},
      {.name = "t:corrupt", .run = RunOnIr<Corrupt>},
      {.name = "t:picky", .preconditions = {NoUndef("t:clean")}, .run = RunOnIr<Idle>},
      {.name = "t:unlucky", .preconditions = {NoUndef("t:crash")}, .run = RunOnIr<Idle>},
      {.name = "t:hopeless", .preconditions = {NoUndef("")}, .run = RunOnIr<Crash>},
      {.name = "t:bundle", .parts = "t:clean,t:wrong", .run = RunOnIr<Miscompile>},
  };
}

// A compiler that is wrong before any pass runs.
class Lossy : public passes::Compiler {
 public:
  std::string_view name() const override { return "lossy"; }
  std::string version() const override { return "1"; }
  std::span<const passes::Pass> passes() const override { return {&pass_, 1}; }
  passes::Status Load(const ir::Shader& shader) override {
    shader_ = shader;
    Miscompile(shader_);
    return {};
  }
  passes::Status Run(const passes::Step& /*step*/, bool& progress) override {
    progress = Clean(shader_);
    return {};
  }
  passes::Status ReadBack(ir::Shader& shader) override {
    shader = shader_;
    return {};
  }
  std::string Print() override { return {}; }

 private:
  passes::Pass pass_{.name = "lossy:clean"};
  ir::Shader shader_;
};

// A compiler whose validator refuses every shader, and whose pass crashes on what it would refuse.
class Strict final : public Lossy {
 public:
  std::string_view name() const override { return "strict"; }
  std::span<const passes::Pass> passes() const override { return {&crash_, 1}; }
  passes::Status Run(const passes::Step& /*step*/, bool& /*progress*/) override {
    return passes::Problem{.site = "an assertion"};
  }
  passes::Status LoadUnvalidated(const ir::Case& test_case) override {
    return Load(test_case.shader);
  }
  passes::Status LoadCase(const ir::Case& /*test_case*/) override {
    return passes::Problem{.kind = passes::Problem::Kind::kInvalidIr, .site = "a rule"};
  }

 private:
  passes::Pass crash_{.name = "strict:crash"};
};

class OracleTest : public testing::Test {
 protected:
  // Stores 7 to an output, beside an undef that is dead unless the shader branches on it.
  const Result& Check(std::string_view pipeline, bool branches_on_undef = false,
                      const OracleOptions& options = {}) {
    static passes::IrCompiler compiler("t", TestPasses());
    static Lossy lossy;
    static Strict strict;
    passes::AddCompiler(strict);
    passes::AddCompiler(compiler);
    passes::AddCompiler(lossy);
    ir::Shader& shader = case_.shader;
    shader.Reset(1);
    shader.stage = ir::Stage::kVertex;
    shader.entry = ir::FunctionId(0);
    const ir::VariableId output =
        shader.variables.Add({.type = ir::TypeTable::Vector(ir::Scalar::kU32),
                              .decorations = {.mode = ir::Mode::kOutput, .location = 0}});
    ir::Builder builder(shader, shader.entry);
    const ir::ValueId undef = builder.Undef(ir::MakeShape(1));
    if (branches_on_undef) {
      builder.If(undef);
      builder.Jump(Op::kReturn);
      builder.Else();
      builder.EndIf();
    }
    const ir::ValueId deref = builder.DerefVar(output);
    builder.Store(deref, builder.Const(32, 7));
    ir::MakeUpInputs(1, case_.inputs);
    case_.pipeline = ir::ParsePipeline(pipeline);
    return oracle_.Check(case_, options);
  }

  void ExpectFailure(std::string_view pipeline, std::string_view pass, FailureKind kind) {
    const Result& result = Check(pipeline);
    ASSERT_EQ(result.verdict, Verdict::kFailed) << pipeline << ": " << result.reason;
    EXPECT_EQ(result.failure->pass->name, pass);
    EXPECT_EQ(result.failure->kind, kind) << pipeline;
  }

 private:
  ir::Case case_;
  Oracle oracle_;
};

TEST_F(OracleTest, AcceptsRightPassesAndSaysWhichChangedTheShader) {
  const Result& result = Check("t:idle,t:clean,t:clean");
  EXPECT_EQ(result.verdict, Verdict::kOk);
  EXPECT_TRUE(result.compared);
  ASSERT_EQ(result.steps.size(), 3);
  EXPECT_FALSE(result.steps[0].changed);
  EXPECT_TRUE(result.steps[1].changed);
  EXPECT_FALSE(result.steps[2].changed);
}

TEST_F(OracleTest, BlamesTheFirstPassThatGoesWrong) {
  ExpectFailure("t:clean,t:wrong,t:crash", "t:wrong", FailureKind::kMiscompile);
  ExpectFailure("t:clean,t:crash,t:wrong", "t:crash", FailureKind::kCrash);
  ExpectFailure("t:corrupt", "t:corrupt", FailureKind::kInvalidIr);
}

TEST_F(OracleTest, GivesTheWrongValue) {
  const Result& result = Check("t:wrong");
  ASSERT_TRUE(result.failure && result.failure->mismatch);
  EXPECT_EQ(result.failure->mismatch->expected, 7);
  EXPECT_EQ(result.failure->mismatch->actual, 8);
}

TEST_F(OracleTest, HoldsPassesToTheirContracts) {
  ExpectFailure("t:lazy", "t:lazy", FailureKind::kContract);
  ExpectFailure("t:quiet", "t:quiet", FailureKind::kContract);
  ExpectFailure("t:boastful,t:endless", "t:endless", FailureKind::kContract);
}

TEST_F(OracleTest, RunsTheLoweringThatAPreconditionNames) {
  const Result& result = Check("t:picky");
  EXPECT_EQ(result.verdict, Verdict::kOk);
  ASSERT_EQ(result.steps.size(), 2);
  EXPECT_TRUE(result.steps[0].inserted);
  EXPECT_EQ(result.steps[0].step.pass->name, "t:clean");
}

TEST_F(OracleTest, ChargesALoweringWithItsOwnFailure) {
  ExpectFailure("t:unlucky", "t:crash", FailureKind::kCrash);
  EXPECT_EQ(Check("t:unlucky").blocked->name, "t:unlucky");
}

TEST_F(OracleTest, NeverRunsAPassUnderABrokenPrecondition) {
  EXPECT_EQ(Check("t:hopeless").verdict, Verdict::kUnmetPrecondition);
  ExpectFailure("t:clean,t:hopeless", "t:hopeless", FailureKind::kCrash);
}

TEST_F(OracleTest, NarrowsTheBlameToAPart) {
  ExpectFailure("t:bundle", "t:wrong", FailureKind::kMiscompile);
}

TEST_F(OracleTest, ComparesNothingOfAnInconclusiveCaseButStillRunsItsPasses) {
  EXPECT_EQ(Check("t:wrong", /*branches_on_undef=*/true).verdict, Verdict::kInconclusive);
  EXPECT_EQ(Check("t:crash", /*branches_on_undef=*/true).verdict, Verdict::kFailed);
}

TEST_F(OracleTest, CanLeaveACaseUninterpretedUntilAPassChangesIt) {
  const OracleOptions lazy = {.interprets_only_if_changed = true};
  EXPECT_EQ(Check("t:idle,t:wrong", false, lazy).verdict, Verdict::kFailed);
  EXPECT_FALSE(Check("t:idle", false, lazy).compared);
  EXPECT_EQ(Check("t:wrong", true, lazy).verdict, Verdict::kInconclusive);
}

TEST_F(OracleTest, DoesNotChargeAPassWithAFaultOfTheBridge) {
  for (const char* pipeline : {"lossy:clean", "t:idle,lossy:clean", "strict:crash"}) {
    const Result& result = Check(pipeline);
    EXPECT_EQ(result.verdict, Verdict::kHarnessFault) << pipeline;
    EXPECT_FALSE(result.failure) << pipeline;
  }
}

}  // namespace
}  // namespace passdiff::fuzz
