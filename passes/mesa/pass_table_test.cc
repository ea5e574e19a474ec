// Every precondition and postcondition of the table has a row here that breaks it.

#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "ir/text.h"
#include "passes/mesa/compiler.h"
#include "passes/pipeline.h"

namespace passdiff::passes::mesa {
namespace {

constexpr const char* kEmpty = "function main() { }";
constexpr const char* kInitializers = R"(
  stage vertex
  block V { a: u32 }
  output @v: V = [1] { member location=0 }
  function helper() { var @h: u32 = 1 }
  function main() { var @a: u32[2] = [1, 2]; call helper })";
constexpr const char* kPointee = R"(
  private @pointee: u32
  function main() { var @holder: u32 = &@pointee })";
constexpr const char* kBlockCopy = R"(
  stage vertex
  block V { a: u32 }
  output @v: V { member location=0 }
  function main() { var @a: V; copy @v, @a })";
constexpr const char* kContinuing = "function main() { loop { break } continuing { } }";
constexpr const char* kCalls = R"(
  private @p: u32
  function helper(%a: u32, %b: u32) { store @p, 1; return }
  function main() { var @a: u32; call helper @a, @a; call helper @a, @a })";
constexpr const char* kHalt = "function helper() { halt }\nfunction main() { call helper }";
constexpr const char* kStruct = "struct S { a: u32 }\nfunction main() { var @s: S }";
constexpr const char* kIndirect = R"(
  function main() { var @a: u32[8]; %i = load @a[0]; store @a[%i], 1 })";
constexpr const char* kBigUniform = R"(
  uniform @u: u64[9] qualifiers=hidden+read_only = null
  function main() { })";

struct BrokenPrecondition {
  std::string_view name;  // Its start.
  const char* shader;
  const char* arguments = "";
};

const std::vector<BrokenPrecondition> kBrokenPreconditions = {
    {"no local has an init", kInitializers},
    {"no local of the entry point has an init", kInitializers},
    {"no local of a callee has an init", kInitializers},
    {"no variable of the modes has an init", kInitializers},
    {"the initializers of arrays", kInitializers},
    {"no per-member block has an init", kInitializers},
    {"if outputs are among the modes", kInitializers, "(modes=output)"},
    {"a pointer initializer's holder", kPointee, "(modes=private)"},
    {"no pointer initializer names", kPointee},
    {"private variables are reached", kPointee},
    {"copies", kBlockCopy},
    {"no per-member block is copied", kBlockCopy},
    {"there are no copies", "function main() { var @a: u32; var @b: u32; copy @a, @b }"},
    {"the entry point has no copies", "function main() { var @a: u32; var @b: u32; copy @a, @b }"},
    {"no variable of the modes is a per-member",
     "stage vertex\nblock V { a: u32 }\n"
     "output @v: V { member location=0 }\nfunction main() { }"},
    {"no loop has a continue", kContinuing},
    {"the entry point has no calls", kHalt},
    {"no callee halts", kHalt},
    {"no callee has a return", kCalls},
    {"no callee has registers", "function f() { %r = decl_reg type=u32 }\nfunction main() { }"},
    {"a private variable's only user",
     "private @p: u32\nfunction f() { store @p, 1 }\n"
     "function main() { loop { call f; break } }"},
    {"no pointer to a local",
     "function f(%a: u32) { }\nfunction main() { var @a: u32; call f @a }"},
    {"locals are only loaded",
     "function f(%a: u32) { }\nfunction main() { var @a: u32; call f @a }"},
    {"if shared is among",
     "block B { a: u32 offset=0 }\nshared @s: B qualifiers=aliased\n"
     "function main() { }",
     "(modes=shared)"},
    {"no generic pointer",
     "stage kernel\nfunction main() { var @a: u32\n"
     "%p = deref_cast @a modes=function+shared; store %p, 1 }"},
    {"no mode_is tells",
     "stage kernel\nprivate @a: u32\nfunction main() {\n"
     "%p = deref_cast @a modes=function+private; %is = mode_is %p modes=private }"},
    {"no wildcard stands", "function main() { var @a: u32x2; var @b: u32x2; copy @a[*], @b[*] }"},
    {"shared variables that overlap",
     "block B { a: u32 offset=0 }\nshared @s: B[1 stride=4] qualifiers=aliased\n"
     "function main() { }"},
    {"local bools are loaded", "function main() { var @a: bool; %a: u32 = load @a }"},
    {"a per-member block is neither",
     "stage vertex\nblock V { a: u32 }\noutput @v: V { member location=0 }\n"
     "function main() { %p = deref_cast @v; store %p.a, 1 }"},
    {"each pointer-as-array",
     "function main() { var @a: u32[2]\n"
     "%p = deref_ptr_as_array @a[0], 1; store %p, 1 }"},
    {"with 32-bit bools", "function main() { var @a: bool; %a = load @a }", "(bool_bits=32)"},
};

struct BrokenPostcondition {
  std::string_view name;  // Its start.
  const char* before;
  const char* after;
  const char* arguments = "";
};

const std::vector<BrokenPostcondition> kBrokenPostconditions = {
    {"only variables above", kEmpty,
     "constant_data u32 [1]\nfunction main() { %k = load_constant 0 range=4 }"},
    {"a new uniform", kEmpty, "uniform @u: u32[1] qualifiers=read_only = [1]\nfunction main() { }"},
    {"uniforms that fitted", kEmpty, kBigUniform, "(max=17)"},
    {"no per-member block is left", kBlockCopy, kBlockCopy},
    {"variables of other modes", kBigUniform, kEmpty},
    {"no struct variable", kStruct, kStruct},
    {"no private variable is left", kCalls, kCalls},
    {"no temporary, output", kInitializers, kInitializers},
    {"no load or store of a local", kIndirect, kIndirect},
    {"inputs and outputs of the modes", kEmpty,
     "stage vertex\noutput @o: u32 location=0\nfunction main() { store @o, 1 }"},
    {"no return", kCalls, kCalls},
    {"no call", kCalls, kCalls},
    {"no continue construct", kContinuing, kContinuing},
    {"every copy is", kBlockCopy, kBlockCopy},
    {"no copy", kBlockCopy, kBlockCopy},
    {"exactly the dynamic indices", kIndirect, kIndirect, "(max_len=8)"},
    {"exactly the dynamic indices", kIndirect, kEmpty, "(max_len=7)"},
};

ir::Shader Parse(const std::string& text) { return ir::Parse("sir 1\n" + text, "test").shader; }

std::vector<OpenStep> StepsOf(std::string_view pipeline) {
  std::vector<OpenStep> steps;
  Bind(ir::ParsePipeline(pipeline), steps);
  return steps;
}

Arguments ArgumentsOf(const Pass& pass, const char* text) {
  return StepsOf(std::string(pass.name) + text).front().step.arguments;
}

ir::Shader AfterRunning(std::string_view pipeline, ir::Shader shader) {
  Status status = MesaCompiler().Load(shader);
  for (const OpenStep& open : StepsOf(pipeline)) {
    bool progress = false;
    if (!status) status = MesaCompiler().Run(open.step, progress);
  }
  if (!status) status = MesaCompiler().ReadBack(shader);
  EXPECT_FALSE(status) << pipeline << ": " << status->site;
  return shader;
}

TEST(PassTableTest, EachPreconditionCanBreakAndItsLoweringMendsIt) {
  for (const Pass& pass : MesaCompiler().passes()) {
    for (const Precondition& precondition : pass.preconditions) {
      SCOPED_TRACE(std::string(pass.name) + ": " + std::string(precondition.name));
      const auto row = std::ranges::find_if(kBrokenPreconditions, [&](const auto& candidate) {
        return precondition.name.starts_with(candidate.name);
      });
      ASSERT_NE(row, kBrokenPreconditions.end());
      const Arguments arguments = ArgumentsOf(pass, row->arguments);
      const ir::Shader shader = Parse(row->shader);
      EXPECT_TRUE(precondition.holds(Parse(kEmpty), arguments));
      EXPECT_FALSE(precondition.holds(shader, arguments));
      if (precondition.established_by.empty()) continue;
      EXPECT_TRUE(precondition.holds(AfterRunning(precondition.established_by, shader), arguments));
    }
  }
}

TEST(PassTableTest, EachPostconditionCanBreak) {
  for (const Pass& pass : MesaCompiler().passes()) {
    for (const Postcondition& postcondition : pass.postconditions) {
      SCOPED_TRACE(std::string(pass.name) + ": " + std::string(postcondition.name));
      EXPECT_TRUE(postcondition.holds(Parse(kEmpty), Parse(kEmpty), ArgumentsOf(pass, "")));
      unsigned rows = 0;
      for (const BrokenPostcondition& row : kBrokenPostconditions) {
        if (!postcondition.name.starts_with(row.name)) continue;
        ++rows;
        EXPECT_FALSE(postcondition.holds(Parse(row.before), Parse(row.after),
                                         ArgumentsOf(pass, row.arguments)));
      }
      EXPECT_GT(rows, 0U);
    }
  }
}

TEST(PassTableTest, DriversPipelinesLeaveOneFunction) {
  for (const NamedPipeline& pipeline : MesaCompiler().pipelines()) {
    EXPECT_EQ(AfterRunning(pipeline.name, Parse(kCalls)).functions.size(), 1U) << pipeline.name;
  }
}

}  // namespace
}  // namespace passdiff::passes::mesa
