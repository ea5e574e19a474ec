#include "ir/text.h"

#include <gtest/gtest.h>

#include <cstdio>
#include <string>

#include "ir/binary.h"
#include "ir/case_file.h"
#include "ir/input_error.h"
#include "ir/text/number.h"
#include "ir/verify.h"

namespace passdiff::ir {
namespace {

std::string Example() {
  const std::string page = ReadFile("docs/sir.md");
  const size_t start = page.find("```sir\n") + 7;
  return page.substr(start, page.find("```", start) - start);
}

std::string ErrorOf(std::string_view bytes) {
  try {
    CaseFromBytes(bytes, "f");
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

std::string Repeat(std::string_view text, unsigned count) {
  std::string repeated;
  while (count-- > 0) repeated += text;
  return repeated;
}

void ExpectSurvivesBothForms(const Case& original) {
  const std::string text = Print(original);
  std::string bytes;
  Encode(original, bytes);
  for (const std::string& form : {text, bytes}) {
    const Case read = CaseFromBytes(form, "form");
    EXPECT_EQ(Print(read), text);
    EXPECT_EQ(Fingerprint(read.shader), Fingerprint(original.shader));
    EXPECT_EQ(read.notes, original.notes);
    EXPECT_EQ(read.inputs, original.inputs);
    EXPECT_EQ(read.pipeline, original.pipeline);
  }
}

TEST(Text, TheManualsExampleSurvivesBothForms) { ExpectSurvivesBothForms(Parse(Example(), "f")); }

TEST(Text, ABareShaderGetsInputs) {
  EXPECT_EQ(Parse("sir 1\nfunction f() {}", "f").inputs.vectors.size(), kDefaultInputCount);
}

TEST(Text, TheWayAFileIsSavedDoesNotMatter) {
  std::string messy = "\xef\xbb\xbf# caf\xc3\xa9\r\n";
  for (const char c : Example()) messy += c == '\n' ? " \t\r\n" : std::string(1, c);
  messy.resize(messy.size() - 2);
  EXPECT_EQ(Print(Parse(messy, "f")), Print(Parse(Example(), "f")));
}

TEST(Text, OddNamesAndNotesSurvive) {
  Case odd = Parse(Example(), "f");
  for (Variable& variable : odd.shader.variables) variable.name = "1 a\n";
  odd.shader.variables.back().name.clear();
  for (Function& function : odd.shader.functions) function.name = "main";
  const TypeId word = TypeTable::Vector(Scalar::kU32);
  for (const char* name : {"u32", "", "Pair", "a b"}) {
    odd.shader.variables.Add({.type = odd.shader.types.Struct(name, {{"", word}, {"", word}}),
                              .decorations = {.mode = Mode::kPrivate}});
  }
  for (const char* value :
       {"", " a", "a ", "\n", "a\n\n b", "a\n\n", "s/#;\"\\/}/", "\r\t\xff", "| a\n# b\n"}) {
    odd.notes.push_back({"same-as", value});
    odd.notes.push_back({value, "key"});
  }
  ExpectSurvivesBothForms(odd);
}

TEST(Text, EveryHalfFloatReadsBackAsItself) {
  for (uint64_t bits = 0; bits <= UINT16_MAX; ++bits) {
    ASSERT_EQ(ParseScalar(FormatScalar(bits, Scalar::kF16), Scalar::kF16), bits);
  }
  EXPECT_EQ(ParseScalar("-1.5", Scalar::kF16), 0xbe00);
  EXPECT_EQ(ParseScalar("2", Scalar::kF32), 0x40000000);
}

TEST(Text, AnInvalidShaderPrintsWhatDisagrees) {
  Shader shader = Parse("sir 1\nprivate @v: u32\nfunction f() { load @v }", "f").shader;
  Function& function = shader.functions[shader.entry];
  function[ValueId(0)].modes = Mode::kShared;
  function.Operands(ValueId(1))[0] = ValueId(9);
  ASSERT_TRUE(Verify(shader));
  EXPECT_EQ(Print(shader, shader.entry, ValueId(0)), "%v = deref_var @v modes=shared");
  EXPECT_NE(Print(shader).find("load %?"), std::string::npos);
}

TEST(Text, ErrorsGiveThePlaceAndTheCause) {
  const std::pair<std::string, std::string_view> rows[] = {
      {"", "f:1:1: expected the version line"},
      {"sir 2", "f:1:1: the file has format version 2"},
      {"sir 1\nfunction f() {\n  nop\n}", "f:3:3: unknown opcode `nop`"},
      {"sir 1\nfunction f() { mov %x }", "f:2:20: %x is not defined"},
      {"sir 1\nfunction f() {", "f:2:15: expected `}`"},
      {"sir 1\nfunction f() {\n break }", "f:3:2: a break or continue is outside any loop"},
      {"sir 1\nfunction f() { const 0" + Repeat(", 1", 256) + " }",
       "f:2:22: a constant has at most 16 components"},
      {"sir 1\nprivate @v: u8 = 256", "f:2:18: `256` is not a number that fits u8"},
      {"sir 1\nprivate @v: u8[3] = [1]", "f:2:9: the initializer has 1 scalars"},
      {"sir 1\nprivate @v: u8[4294967296]", "f:2:13: the type is too large"},
      {"sir 1\nprivate @v: u8" + Repeat("[1]", 100'000), "f:2:13: the type is nested too deeply"},
      {"sir 1\nfunction f() {\n" + Repeat("loop {\n", 100'000),
       "f:259:1: ifs and loops are nested"},
  };
  for (const auto& [text, error] : rows) EXPECT_EQ(ErrorOf(text).substr(0, error.size()), error);
}

TEST(Text, Pipelines) {
  EXPECT_EQ(Print(ParsePipeline(" a:b( x = 1+2, y=z ) , c:d-e() ")), "a:b(x=1+2,y=z),c:d-e");
  for (const char* bad : {"", "a,", "a(x)", "a(x=1", "a b"}) {
    EXPECT_THROW(ParsePipeline(bad), InputError) << bad;
  }
}

TEST(Binary, RefusesDamageAndNewerVersions) {
  std::string bytes;
  Encode(Parse(Example(), "f"), bytes);
  for (size_t i = 0; i < bytes.size(); ++i) {
    EXPECT_NE(ErrorOf(bytes.substr(0, i)), "accepted");
    std::string damaged = bytes;
    damaged[i] ^= 0x11;
    EXPECT_NE(ErrorOf(damaged), "accepted");
    // With the checksum out of the way, what is still accepted is a sound case.
    RepairChecksum(damaged);
    if (ErrorOf(damaged) != "accepted") continue;
    const Case accepted = CaseFromBytes(damaged, "f");
    EXPECT_EQ(Fingerprint(Parse(Print(accepted), "f").shader), Fingerprint(accepted.shader)) << i;
  }
  bytes[4] = 99;
  EXPECT_NE(ErrorOf(bytes).find("version 99"), std::string::npos);
}

TEST(CaseFile, ReplacesAFileOrSaysWhyNot) {
  const std::string path = testing::TempDir() + "/a case.sir";
  WriteFileAtomically(path, "first and longer");
  WriteFileAtomically(path, "second");
  EXPECT_EQ(ReadFile(path), "second");
  EXPECT_THROW(WriteFileAtomically("/dev/full", "x"), InputError);
  EXPECT_THROW(WriteFileAtomically(path + "/below", "x"), InputError);
  EXPECT_THROW(ReadFile(testing::TempDir()), InputError);
}

TEST(CaseFile, AddsToTheFileBehindStandardOutput) {
  testing::internal::CaptureStdout();
  std::fputs("a", stdout);
  WriteFileAtomically("/dev/stdout", "b");
  std::fputs("c", stdout);
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "abc");
}

}  // namespace
}  // namespace passdiff::ir
