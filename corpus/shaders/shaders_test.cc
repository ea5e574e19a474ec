// Real shaders and spirv-opt, from the file to the verdict.

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "fuzz/generate/generator.h"
#include "fuzz/oracle/oracle.h"
#include "ir/binary.h"
#include "ir/case_file.h"
#include "ir/input_error.h"
#include "ir/text.h"
#include "passes/spirv/reproducer.h"
#include "passes/spirv/shader_file.h"

namespace passdiff {
namespace {

using passes::spirv::FileCase;
using passes::spirv::ReadShaderFile;
using Words = std::vector<uint32_t>;

std::string Contents(const std::string& name) { return ir::ReadFile("corpus/shaders/" + name); }

ir::Case Read(const std::string& name, std::string_view bytes) {
  FileCase first = ReadShaderFile(name, bytes).front();
  EXPECT_EQ(first.unsupported, "") << name;
  return first.test_case;
}
ir::Case Read(const std::string& name) { return Read(name, Contents(name)); }

std::string ErrorOf(const std::string& name, std::string_view bytes) {
  try {
    ReadShaderFile(name, bytes);
  } catch (const ir::InputError& error) {
    return error.what();
  }
  return "";
}

bool Has(std::string_view text, std::string_view part) { return text.find(part) != text.npos; }

// The first words of buffer 1, for those of buffer 0.
Words Outputs(ir::Case test_case, const Words& inputs, size_t count) {
  test_case.inputs.vectors = {{.given = {{{.index = 0}, inputs}, {{.index = 1}, Words(count)}}}};
  interp::Interpreter interpreter;
  interpreter.RunReference(test_case.shader, test_case.inputs, {.alone = true});
  const interp::Observation observation = interpreter.Observe(0);
  Words outputs;
  for (const std::optional<uint32_t> word : observation.slots.back().words) {
    outputs.push_back(word.value_or(0xdeadbeef));
  }
  return outputs;
}

const fuzz::Result& Check(ir::Case& test_case, const std::string& pipeline) {
  static fuzz::Oracle oracle;
  test_case.pipeline = ir::ParsePipeline(pipeline);
  return oracle.Check(test_case, {.verbose = true, .always_check_round_trip = true});
}

// Its helper is called twice, and private-to-local forgets the count in between.
constexpr std::string_view kCounter = R"(#version 450
layout(binding = 1) buffer Out { uint outputs[]; };
uint count;
void Count(bool first) { if (first) count = 0u; outputs[count & 1u] = ++count; }
void main() { Count(true); Count(false); }
)";

TEST(ShadersTest, GiveTheirExpectedValues) {
  for (const std::string name : {"array_copies", "const_tables", "functions", "inout_params",
                                 "matrices", "nested_structs", "private_helpers"}) {
    const nlohmann::json expectation = nlohmann::json::parse(Contents(name + ".json"));
    for (const nlohmann::json& run : expectation.at("runs")) {
      const Words expected = run.at("outputs");
      EXPECT_EQ(Outputs(Read(name + ".comp"), run.at("inputs"), expected.size()), expected) << name;
    }
  }
}

TEST(ShadersTest, GraphicsShadersAreCheckedUnderBothCompilers) {
  for (const std::string name : {"lighting.frag", "skinning.vert"}) {
    ir::Case test_case = Read(name);
    for (const std::string pipeline : {"mesa:radv", "spirv:ssa-rewrite", "spirv:O"}) {
      const fuzz::Result& result = Check(test_case, pipeline);
      EXPECT_EQ(result.verdict, fuzz::Verdict::kOk) << name << pipeline << result.reason;
      EXPECT_TRUE(result.compared) << name << pipeline;
    }
  }
}

TEST(ShadersTest, EachEntryPointIsACaseWithItsConstants) {
  const std::string text = Contents("two_entries.spvasm");
  const std::vector<FileCase> plain = ReadShaderFile("a.spvasm", text);
  ASSERT_EQ(plain.size(), 2);
  EXPECT_EQ(plain[1].entry_point, "second");
  EXPECT_EQ(Outputs(plain[0].test_case, {}, 1), Words{3});
  EXPECT_EQ(Outputs(plain[1].test_case, {}, 1), Words{9});
  const ir::Specialization five[] = {{7, 5}};
  EXPECT_EQ(Outputs(ReadShaderFile("a.spvasm", text, five)[1].test_case, {}, 1), Words{25});
  const ir::Specialization mistaken[] = {{8, 5}};
  EXPECT_THROW(ReadShaderFile("a.spvasm", text, mistaken), ir::InputError);
}

TEST(ShadersTest, SavedFormsGiveTheSameShader) {
  for (const auto& [name, comment] :
       {std::pair{"skinning.vert", "// größe\n"}, {"two_entries.spvasm", "; größe\n"}}) {
    std::string saved = "\xef\xbb\xbf";
    for (const char c : comment + Contents(name)) {
      saved += c == '\n' ? "\r\n" : std::string(1, c == ' ' ? '\t' : c);
    }
    saved.resize(saved.size() - 2);
    EXPECT_EQ(Read(std::string("a b/") + name, saved).spirv.module, Read(name).spirv.module);
  }
}

TEST(ShadersTest, BadFilesAreRefusedInTheToolsOwnWords) {
  EXPECT_TRUE(Has(ErrorOf("a.comp", "#version 450\nvoid main() { x = 1; }"),
                  "ERROR: a.comp:2: 'x' : undeclared identifier"));
  EXPECT_TRUE(Has(ErrorOf("a.frag", "#version 300 es\nvoid main() {}"), "a.frag: ERROR: #version"));
  EXPECT_TRUE(Has(ErrorOf("a.spvasm", "\nOpNonsense"), "a.spvasm:2: Invalid Opcode name"));
  const std::string binary = passes::spirv::MakeReproducer(Read("skinning.vert"), {}).binary;
  EXPECT_EQ(ErrorOf("a.spv", binary), "");
  for (size_t size = 0; size < binary.size(); size += 37) {
    EXPECT_TRUE(Has(ErrorOf("a.spv", binary.substr(0, size)), "a.spv: invalid SPIR-V")) << size;
  }
}

TEST(ShadersTest, WhatCannotBeCheckedIsNamed) {
  const char* const text = R"(#version 450
layout(binding = 0, r32f) uniform image2D image;
void main() { imageStore(image, ivec2(0), vec4(1)); })";
  EXPECT_EQ(ReadShaderFile("a.comp", text)[0].unsupported,
            "the instruction OpImageWrite (image_deref_store)");
  const char* const reference = R"(#version 450
#extension GL_EXT_buffer_reference : require
layout(buffer_reference) buffer Node { uint value; };
layout(binding = 0) buffer List { Node head; uint first; };
void main() { first = head.value; })";
  EXPECT_TRUE(Has(ReadShaderFile("a.comp", reference)[0].unsupported, "PhysicalStorageBuffer"));
  const char* const switches = R"(#version 450
layout(binding = 0) buffer Data { uint a, b, n; };
void main() {
  for (int i = 0; i < 2; i++) {
    switch (a) {
      case 1:
        switch (b) { case 1: if (i > 5) break; continue; }
        if (i < 7) { n++; break; }
    }
  }
})";
  EXPECT_TRUE(Has(ReadShaderFile("a.comp", switches)[0].unsupported, "misreads a continue"));
  EXPECT_EQ(ReadShaderFile("a.geom", "")[0].unsupported, "the stage geom");
}

TEST(SpirvOptTest, UsersModuleIsStoredUntilTheShaderIsEdited) {
  ir::Case test_case = Read("a.comp", kCounter);
  std::string bytes;
  ir::Encode(ir::Parse(ir::Print(test_case), "a.sir"), bytes);
  const ir::Case stored = ir::CaseFromBytes(bytes, "a");
  EXPECT_TRUE(stored.spirv.HasModuleFor(stored.shader));
  EXPECT_EQ(stored.spirv.module, test_case.spirv.module);

  ++test_case.shader.variables.front().decorations.binding;
  EXPECT_TRUE(ir::Parse(ir::Print(test_case), "a.sir").spirv.module.empty());
}

TEST(SpirvOptTest, ADamagedStoredModuleIsRefused) {
  ir::Case test_case = Read("a.comp", kCounter);
  test_case.spirv.module.resize(3);
  test_case.pipeline = ir::ParsePipeline("spirv:ccp");
  fuzz::Oracle oracle;
  const std::string reason = oracle.Check(test_case).reason;
  EXPECT_TRUE(Has(reason, "before any pass: spirv-val")) << reason;
  EXPECT_THROW(passes::spirv::MakeReproducer(test_case, {}), ir::InputError);
}

TEST(SpirvOptTest, BlameIsNarrowedToOnePass) {
  // The inliner leaves a function that asks for it alone.
  std::string assembly = passes::spirv::MakeReproducer(Read("a.comp", kCounter), {}).assembly;
  assembly.replace(assembly.rfind("OpFunction %void None"), 21, "OpFunction %void DontInline");
  ir::Case test_case = Read("a.spvasm", assembly);
  const fuzz::Result& result = Check(test_case, "spirv:O");
  ASSERT_TRUE(result.failure) << result.reason;
  EXPECT_EQ(result.failure->pass->name, "spirv:private-to-local");

  const passes::Step step = result.steps.back().step;
  EXPECT_TRUE(passes::spirv::MakeReproducer(test_case, {&step, 1})
                  .options.ends_with(" --private-to-local"));
  const std::string test = passes::spirv::MakeOptTest(test_case, {&step, 1});
  EXPECT_TRUE(Has(test, "; CHECK: %count = OpVariable %_ptr_Private_uint Private\n")) << test;
  EXPECT_TRUE(Has(test, "SinglePassRunAndMatch<PrivateToLocalPass>(text, true);")) << test;
}

TEST(SpirvOptTest, ATestsChecksHoldForItsOwnModule) {
  ir::Case test_case = ir::Parse(
      "sir 1\nbuffer @r: u32 binding=0\nfunction main() { %a = load @r; store @r, %a }", "a.sir");
  const passes::Step step = Check(test_case, "spirv:vector-dce").steps.back().step;
  const std::string test = passes::spirv::MakeOptTest(test_case, {&step, 1});
  const size_t start = test.find("; CHECK");
  const std::string text = test.substr(start, test.find(")\";") - start);
  const std::string variable = text.substr(text.find('%'), text.find('\n') - text.find('%'));
  EXPECT_TRUE(Has(variable, "_struct_")) << test;
  EXPECT_TRUE(Has(passes::spirv::MakeReproducer(Read("a.spvasm", text), {}).assembly, variable));
}

// An edit or a reduction of a user's shader goes through the export.
TEST(SpirvOptTest, WhatOnlyRealShadersHaveIsExported) {
  ir::Case test_case = Read("a.comp", R"(#version 450
layout(binding = 0) buffer B { vec2 f; ivec2 i; uvec2 u; };
void main() {
  ivec2 exponent;
  uvec2 carry, borrow;
  f = frexp(f, exponent) + smoothstep(0.0, 2.0, f);
  i = bitfieldInsert(bitfieldExtract(i, 3, 5), exponent, 4, 9);
  u = uaddCarry(u, u.yx, carry) ^ usubBorrow(u, u.yx, borrow) ^ bitfieldExtract(u, 1, 7);
  u += carry + 2u * borrow;
})");
  test_case.spirv = {};
  const fuzz::Result& result = Check(test_case, "spirv:ssa-rewrite");
  EXPECT_EQ(result.verdict, fuzz::Verdict::kOk) << result.reason;
  EXPECT_TRUE(result.compared);
}

// A verbose check validates the export, and the round trip compares its behaviour.
TEST(SpirvOptTest, ExportsAreValidAndKeepBehaviour) {
  constexpr uint64_t kCases = 400;
  const std::vector<passes::Target> targets =
      passes::ParseTargets(std::vector<std::string>{"spirv"}, /*with_pipelines=*/false);
  fuzz::Generator generator;
  ir::Case test_case;
  uint64_t sound = 0;
  for (uint64_t seed = 0; seed < kCases; ++seed) {
    generator.Generate(seed, targets[seed % targets.size()], 100, test_case);
    const fuzz::Result& result = Check(test_case, "spirv:eliminate-dead-functions");
    ASSERT_NE(result.verdict, fuzz::Verdict::kHarnessFault)
        << result.reason << ir::Print(test_case);
    if (result.verdict == fuzz::Verdict::kOk) ++sound;
  }
  EXPECT_GT(sound, kCases * 95 / 100);
}

}  // namespace
}  // namespace passdiff
