#include "passes/mesa/compiler.h"

#include <gtest/gtest.h>

#include <string>

#include "ir/input_error.h"
#include "ir/text.h"
#include "passes/mesa/call.h"
#include "passes/pipeline.h"
#include "passes/sanitizers.h"

namespace passdiff::passes::mesa {
namespace {

ir::Shader Parse(const std::string& text) { return ir::Parse("sir 1\n" + text, "test").shader; }

void ExpectRoundTrip(const std::string& text) {
  const ir::Shader shader = Parse(text);
  ir::Shader back;
  Status status = MesaCompiler().Load(shader);
  if (!status) status = MesaCompiler().ReadBack(back);
  ASSERT_FALSE(status) << status->site << "\n" << text;
  EXPECT_EQ(ir::Fingerprint(back), ir::Fingerprint(shader)) << ir::Print(shader) << ir::Print(back);
}

TEST(RoundTripTest, Declarations) {
  ExpectRoundTrip(R"(
    stage vertex
    scratch_size 16
    constant_data u32 [1, 2, 3]
    struct S { a: u8x16; b: mat3x2<f64> }
    block B { m: mat2x3<f32 stride=16 row_major> offset=16; rest: i16[stride=2] offset=64 }
    block V { position: f32x4; color: f32x2 }
    buffer @b: B set=1 binding=2 access=coherent+restrict
    input @in: f32 location=3 component=2 qualifiers=read_only
    system_value @id: u32 builtin=instance_index
    output @v: V { member builtin=position; member location=0 interpolation=flat }
    uniform @visible: u32 location=0
    uniform @hidden: u32[2] qualifiers=hidden+read_only = [5, 6]
    private @zero: S[2] = null
    private @pointer: u32 = &@zero
    function main() { var @flags: boolx2[2] = [true, false, false, true] })");
}

TEST(RoundTripTest, Memory) {
  ExpectRoundTrip(R"(
    stage fragment
    constant_data u32 [1, 2, 3]
    block B { words: u32[stride=4] offset=0 }
    input @in: f32x2 location=0
    function helper(%p: u32) { halt }
    function main() {
      var @a: u32x2[2]
      var @b: u32x2[2]
      %r = decl_reg type=u32x2[4]
      %index = resource_index 0 modes=buffer set=1 binding=2
      %descriptor = load_descriptor %index modes=buffer
      %buffer = deref_cast %descriptor type=B modes=buffer align_mul=8 align_offset=4
      %length = array_length %buffer.words
      %old = atomic umax %buffer.words[0], %length access=volatile
      %swapped = atomic_swap %buffer.words[1], %old, 1
      barrier modes=buffer semantics=release
      copy @a[*], @b[*] source_access=volatile
      memcpy @a, @b, 8
      %next = deref_ptr_as_array @a[0], 1
      %v = load %next
      store @b[1], %v mask=y
      store_reg_indirect %r, %v, %old base=1 mask=x
      %k = load_constant %old base=4 range=8
      store_scratch %k, %v
      %f = interp_at_sample @in, 1
      %loose = fmul %f.yx, %f exact=false
      %less = flt %loose.x, %f.y
      %half: f16 = b2f %less
      demote_if %less
      call helper @a
    })");
}

// NIR needs a continue construct for the first of these loops, and the second has an empty one.
TEST(RoundTripTest, LoopsWithContinue) {
  ExpectRoundTrip(R"(
    function main() {
      %zero = const 0
      loop {
        %i = phi entry: %zero, continue: %one, continue: %i, back: %two
        %one = iadd %i, 1
        %odd = ult %i, 3
        if %odd { continue }
        %done = ult %i, 9
        if %done { break }
        if %odd { continue }
        %two = iadd %i, 2
      }
      loop {
        if %done { break }
        continue
      } continuing { }
    })");
}

// The pass puts no phi into the added continue construct, since both edges bring one value.
TEST(RoundTripTest, APhiGetsEachBackEdge) {
  ASSERT_FALSE(MesaCompiler().Load(Parse(R"(
    function main() {
      var @i: u32
      store @i, 0
      loop {
        %i = load @i
        %next = iadd %i, 1
        store @i, %next
        %low = ult %i, 3
        if %low { continue }
        %done = ult %i, 9
        if %done { break }
      }
    })")));
  std::vector<OpenStep> steps;
  Bind(ir::ParsePipeline("mesa:lower_vars_to_ssa"), steps);
  bool progress = false;
  ASSERT_FALSE(MesaCompiler().Run(steps[0].step, progress));
  ir::Shader back;
  ASSERT_FALSE(MesaCompiler().ReadBack(back));
  EXPECT_NE(ir::Print(back).find("continue: %iadd, back: %iadd"), std::string::npos)
      << ir::Print(back);
}

constexpr const char* kSum = "function main() { %a = const 1; %b = iadd %a, %a }";

nir_instr* LastInstruction(Compiler& compiler) {
  nir_function_impl* impl = nir_shader_get_entrypoint(CurrentArguments(compiler).shader);
  return nir_block_last_instr(nir_start_block(impl));
}

// What comes of a pass that does this, which must be the same quietly and verbosely.
Problem ProblemOf(bool (*run)(Compiler&, const Arguments&)) {
  const Pass pass{.name = "mesa:faulty", .parameters = {{.name = "metadata"}}, .run = run};
  Problem problem;
  for (const bool verbose : {false, true}) {
    MesaCompiler().set_verbose(verbose);
    EXPECT_FALSE(MesaCompiler().Load(Parse(kSum)));
    bool progress = false;
    const Problem next = MesaCompiler().Run({&pass, {1}}, progress).value_or(Problem{});
    if (verbose) EXPECT_EQ(next.site, problem.site);
    problem = next;
  }
  MesaCompiler().set_verbose(false);
  return problem;
}

TEST(ProblemTest, InvalidNirNamesTheConditionAndTheInstruction) {
  const Problem problem = ProblemOf([](Compiler& compiler, const Arguments&) {
    nir_instr_def(LastInstruction(compiler))->bit_size = 16;
    return true;
  });
  EXPECT_EQ(problem.kind, Problem::Kind::kInvalidIr);
  EXPECT_EQ(problem.site, "nir_validate: dest_bit_size == instr_bit_size");
  EXPECT_NE(problem.detail.find("iadd"), std::string::npos) << problem.detail;
}

TEST(ProblemTest, StaleMetadataBreaksAContract) {
  const Problem problem = ProblemOf([](Compiler& compiler, const Arguments&) {
    LastInstruction(compiler)->index = 0;
    return true;
  });
  EXPECT_EQ(problem.kind, Problem::Kind::kContract);
  EXPECT_TRUE(problem.site.starts_with("stale metadata: ")) << problem.site;
}

TEST(ProblemTest, MetadataFromAnEarlierPassIsCheckedWithoutProgress) {
  const Pass first{.parameters = {{.name = "metadata"}},
                   .run = [](Compiler&, const Arguments&) { return false; }};
  const Pass second{.run = [](Compiler& compiler, const Arguments&) {
    LastInstruction(compiler)->index = 0;
    return false;
  }};
  ASSERT_FALSE(MesaCompiler().Load(Parse(kSum)));
  bool progress = false;
  ASSERT_FALSE(MesaCompiler().Run({&first, {1}}, progress));
  EXPECT_EQ(MesaCompiler().Run({&second}, progress).value_or(Problem{}).kind,
            Problem::Kind::kContract);
}

TEST(ProblemTest, ProgressMustSayWhatItPreserves) {
  const Problem problem = ProblemOf([](Compiler&, const Arguments&) { return true; });
  EXPECT_EQ(problem.kind, Problem::Kind::kContract);
}

TEST(ProblemTest, HeapOverflowIsACrashThatDoesNotTaint) {
  const Problem problem = ProblemOf([](Compiler& compiler, const Arguments&) {
    static_cast<volatile char*>(ralloc_size(CurrentArguments(compiler).shader, 16))[16] = 0;
    return false;
  });
  EXPECT_TRUE(problem.site.ends_with(kSanitized ? "heap-buffer-overflow" : "of a heap block"))
      << problem.site;
  EXPECT_FALSE(problem.taints);
}

TEST(ProblemTest, MesaWorksAfterAJumpOutOfItsTypeCache) {
  const Problem problem = ProblemOf([](Compiler&, const Arguments&) {
    // The second lookup compares the names while it holds the cache's lock.
    glsl_struct_field field(glsl_uint_type(), "a");
    glsl_struct_type(&field, 1, "S", false);
    field.name = nullptr;
    return glsl_struct_type(&field, 1, "S", false) != nullptr;
  });
  EXPECT_TRUE(problem.site.ends_with("segmentation fault")) << problem.site;
  ExpectRoundTrip("function main() { var @a: u32[2] }");
}

TEST(ProblemTest, WhatCannotBeReadBackIsNamed) {
  const Pass pass{.run = [](Compiler& compiler, const Arguments&) {
    nir_instr_as_alu(LastInstruction(compiler))->op = nir_op_uhadd;
    return false;
  }};
  ASSERT_FALSE(MesaCompiler().Load(Parse(kSum)));
  bool progress = false;
  ASSERT_FALSE(MesaCompiler().Run({&pass}, progress));
  ir::Shader back;
  const Problem problem = MesaCompiler().ReadBack(back).value_or(Problem{});
  EXPECT_EQ(problem.kind, Problem::Kind::kUnsupported);
  EXPECT_EQ(problem.site, "the instruction uhadd");
}

TEST(CompilerTest, ShadersLargerThanTheArenaWork) {
  ir::Shader shader = Parse("function main() { var @a: u32[1] = [7] }");
  ir::Variable& table = shader.variables.front();
  constexpr uint32_t kLength = 300'000;
  table.type = shader.types.Array(ir::TypeTable::Vector(ir::Scalar::kU32), kLength);
  table.initializer.scalars.resize(kLength, 9);
  ir::Shader back;
  ASSERT_FALSE(MesaCompiler().Load(shader));
  ASSERT_FALSE(MesaCompiler().ReadBack(back));
  EXPECT_EQ(ir::Fingerprint(back), ir::Fingerprint(shader));
  ExpectRoundTrip(kSum);
  EXPECT_NE(MesaCompiler().Print().find("iadd"), std::string::npos);
}

TEST(CompilerTest, DriversPipelinesCountInFullTowardsTheLimit) {
  std::string pipeline = "mesa:radv,mesa:radv";
  EXPECT_EQ(ParseTargets({&pipeline, 1}, /*with_pipelines=*/true).size(), 1U);
  for (int i = 0; i < 8; ++i) pipeline += ",mesa:radv";
  EXPECT_THROW(ParseTargets({&pipeline, 1}, /*with_pipelines=*/true), ir::InputError);
}

TEST(CompilerTest, SpellsCallsInC) {
  std::vector<OpenStep> steps;
  Bind(ir::ParsePipeline("mesa:opt_large_constants(threshold=8,layout=vec4),"
                         "mesa:split_array_vars(modes=function+private)"),
       steps);
  EXPECT_EQ(MesaCompiler().CallText(steps[0].step),
            "nir_opt_large_constants(shader, glsl_get_vec4_size_align_bytes, 8)");
  EXPECT_EQ(MesaCompiler().CallText(steps[1].step),
            "nir_split_array_vars(shader, "
            "(nir_variable_mode)(nir_var_function_temp | nir_var_shader_temp))");
}

}  // namespace
}  // namespace passdiff::passes::mesa
