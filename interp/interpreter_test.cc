// Runs the worked cases in testdata/. Their notes are steps, taken in order:
//
//   options: loose alone private_shared fuel=N   How the steps that follow run.
//   reset:                                       Goes back to the file's own shader.
//   edit: OLD => NEW                             Changes the reference for the steps that follow.
//   run: JSON                                    Part of what the next input observes.
//   outcome: NAME                                How the reference ends on the first input.
//   accept: OLD => NEW                           An edit that refines the reference.
//   reject: OLD => NEW ==> TEXT                  One that does not, and part of its description.
//
// An edit replaces the one occurrence of OLD in the shader's text. `&&` joins several.
#include "interp/interpreter.h"

#include <absl/strings/str_split.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

#include "interp/json.h"
#include "interp/trace.h"
#include "ir/case_file.h"
#include "ir/input_error.h"
#include "ir/text.h"

namespace passdiff::interp {
namespace {

std::vector<std::string> Split(const std::string& text, const char* separator) {
  return absl::StrSplit(text, separator);
}

std::string Edit(std::string text, const std::string& edits) {
  for (const std::string& edit : Split(edits, " && ")) {
    const size_t arrow = edit.find(" =>");
    const std::string old = edit.substr(0, arrow);
    const size_t at = text.find(old);
    if (at == std::string::npos || at != text.rfind(old)) {
      throw ir::InputError("the shader does not have exactly one `" + old + "`");
    }
    text.replace(at, old.size(), edit.substr(std::min(arrow + 4, edit.size())));
  }
  return text;
}

Options ParseOptions(const std::string& text) {
  Options options;
  for (const std::string& word : Split(text, " ")) {
    options.loose_arithmetic |= word == "loose";
    options.alone |= word == "alone";
    options.observe_shared &= word != "private_shared";
    if (word.starts_with("fuel=")) options.fuel = std::stoull(word.substr(5));
  }
  return options;
}

// Also checks that each input gives alone what it gives among the others, and that the shader
// refines itself.
std::vector<std::string> RunAll(Interpreter& interpreter, const ir::Case& test_case,
                                const Options& options) {
  const Reference& reference =
      interpreter.RunReference(test_case.shader, test_case.inputs, options);
  std::vector<std::string> results;
  Interpreter single;
  for (uint32_t i = 0; i < reference.outcomes.size(); ++i) {
    results.push_back(PrintObservation(reference.outcomes[i], interpreter.Observe(i)));
    const ir::Inputs alone = {{test_case.inputs.vectors[i]}, test_case.inputs.aliases};
    const Outcome outcome = single.RunReference(test_case.shader, alone, options).outcomes[0];
    EXPECT_EQ(PrintObservation(outcome, single.Observe(0)), results.back());
  }
  EXPECT_FALSE(interpreter.Compare(test_case.shader));
  return results;
}

class FileTest : public testing::TestWithParam<std::string> {
 protected:
  void TakeStep(const std::string& key, const std::string& value);
  void CheckEdit(const std::string& key, const std::string& value, const ir::Case& reference);

  std::string original_;
  std::string text_;
  Options options_;
  size_t next_input_ = 0;
  Interpreter interpreter_;
};

void FileTest::TakeStep(const std::string& key, const std::string& value) {
  if (key == "options" || key == "reset" || key == "edit") {
    if (key == "options") options_ = ParseOptions(value);
    if (key != "options") text_ = key == "edit" ? Edit(text_, value) : original_;
    next_input_ = 0;
    return;
  }
  const ir::Case reference = ir::Parse(text_, "reference");
  const std::vector<std::string> results = RunAll(interpreter_, reference, options_);
  if (key == "run") {
    std::string expected = value;
    std::erase(expected, ' ');
    EXPECT_NE(results.at(next_input_).find(expected), std::string::npos) << results[next_input_];
    ++next_input_;
  } else if (key == "outcome") {
    EXPECT_EQ(ir::NameOf(TraceReference(reference.shader, reference.inputs, 0, options_).outcome),
              value);
  } else {
    ASSERT_NE(results[0].find("\"ok\""), std::string::npos) << results[0];
    CheckEdit(key, value, reference);
  }
}

void FileTest::CheckEdit(const std::string& key, const std::string& value,
                         const ir::Case& reference) {
  const std::vector<std::string> parts = Split(value, " ==> ");
  const ir::Shader after = ir::Parse(Edit(text_, parts[0]), "after").shader;
  const std::optional<Mismatch> mismatch = interpreter_.Compare(after);
  if (key == "accept") {
    EXPECT_FALSE(mismatch) << Describe(*mismatch);
    return;
  }
  ASSERT_EQ(key, "reject");
  ASSERT_TRUE(mismatch);
  EXPECT_NE(Describe(*mismatch).find(parts.at(1)), std::string::npos) << Describe(*mismatch);
  EXPECT_EQ(
      TraceConcrete(reference.shader, after, reference.inputs, mismatch->input, options_).outcome,
      mismatch->outcome);
}

TEST_P(FileTest, MeetsItsNotes) {
  const std::string file = ir::ReadFile("interp/testdata/" + GetParam() + ".sir");
  for (const std::string& line : Split(file, "\n")) {
    if (!line.starts_with("note ") && !line.starts_with('#')) original_ += line + "\n";
  }
  text_ = original_;
  const ir::Case test_case = ir::Parse(file, GetParam());
  ASSERT_FALSE(test_case.notes.empty());
  for (const auto& [key, value] : test_case.notes) {
    SCOPED_TRACE(testing::Message() << key << ": " << value);
    EXPECT_NO_THROW(TakeStep(key, value));
  }
}

std::vector<std::string> TestFiles() {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator("interp/testdata")) {
    names.push_back(entry.path().stem());
  }
  std::ranges::sort(names);
  return names;
}

INSTANTIATE_TEST_SUITE_P(Testdata, FileTest, testing::ValuesIn(TestFiles()),
                         [](const auto& info) { return info.param; });

constexpr std::string_view kThroughVariables = R"(sir 1
input { buffer 0 = [7, 0, 0] }
buffer @data: u32[3] binding=0
function main() {
  var @pair: u32x2
  %seven = load @data[0]
  store @pair[0], %seven
  %both = load @pair
  %sum = iadd %both.x, 1
  %unset = mov %both.y
  store @data[0], 1
  store @data[1], %sum
  store @data[2], %unset
})";

TEST(Reference, CountsTheWordsThatPassThroughVariables) {
  const ir::Case test_case = ir::Parse(kThroughVariables, "test");
  Interpreter interpreter;
  const Reference& reference = interpreter.RunReference(test_case.shader, test_case.inputs);
  EXPECT_TRUE(reference.observes_anything);
  EXPECT_EQ(reference.words_through_variables, 2U);
  EXPECT_EQ(reference.defined_words_through_variables, 1U);
}

TEST(Reference, ObservesNothingInUndefinedStores) {
  const ir::Case test_case =
      ir::Parse("sir 1\nbuffer @out: u32\nfunction main() { %u = undef; store @out, %u }", "test");
  EXPECT_FALSE(Interpreter().RunReference(test_case.shader, test_case.inputs).observes_anything);
}

TEST(Compare, NamesAnInputInALaterGroup) {
  const std::string text =
      "sir 1\nbuffer @b: u32\nfunction main() { %x = load @b; %y = umin %x, 99; store @b, %y }";
  ir::Inputs inputs;
  for (uint32_t i = 0; i < ir::kMaxInputs; ++i)
    inputs.vectors.push_back({.given = {{.words = {i}}}});
  Interpreter interpreter;
  interpreter.RunReference(ir::Parse(text, "before").shader, inputs);
  EXPECT_EQ(interpreter.Compare(ir::Parse(Edit(text, "99 => 98"), "after").shader),
            (Mismatch{.input = 99, .expected = 99, .actual = 98}));
}

TEST(Trace, GivesValuesAndTheStoreThatEachLoadReads) {
  const ir::Case test_case = ir::Parse(kThroughVariables, "test");
  const Trace trace = TraceReference(test_case.shader, test_case.inputs, 0);
  const ir::Function& main = test_case.shader.functions[test_case.shader.entry];
  EXPECT_EQ(trace.steps.size(), main.body.size());
  ASSERT_EQ(trace.accesses.size(), 7U);
  const MemoryAccess& set = trace.accesses[2];
  const MemoryAccess& unset = trace.accesses[3];
  EXPECT_EQ(test_case.shader.variables[set.variable].name, "pair");
  EXPECT_EQ(set.writer, 1U);
  EXPECT_EQ(main[trace.steps[trace.accesses[1].step].instruction].op, ir::Op::kStore);
  EXPECT_EQ(unset.offset, 4U);
  EXPECT_FALSE(unset.writer);
  const std::span<const TracedScalar> loaded = trace.ValuesOf(trace.steps[set.step]);
  ASSERT_EQ(loaded.size(), 2U);
  EXPECT_EQ(loaded[0], (TracedScalar{7, true}));
  EXPECT_FALSE(loaded[1].defined);
}

TEST(Json, ReadsEverySpace) {
  using enum ir::Space;
  const ir::Input input = ParseInput(
      "\xef\xbb\xbf{\"seed\": 5, \"buffers\": {\"2.1\": [4294967295]},\r\n\"locations\": {\"3\": "
      "[1, 2]},"
      R"("builtins": {"position": [3]}, "uniforms": {"4": []}, "push_constants": [6],
          "framebuffer": {"0": [7]}, "specialization": {"0": 1}})",
      "in.json");
  EXPECT_EQ(input, (ir::Input{5,
                              {{{kBuffer, 2, 1}, {UINT32_MAX}},
                               {{kLocation, 0, 3}, {1, 2}},
                               {{kBuiltin, 0, 1}, {3}},
                               {{kUniform, 0, 4}, {}},
                               {{kPushConstants}, {6}},
                               {{kFramebuffer}, {7}}}}));
}

TEST(Json, NamesTheCauseOfEachError) {
  const std::vector<std::pair<std::string, std::string>> errors = {
      {"{\n\"buffers\": }", "parse error at line 2"},
      {"[]", "the input must be a JSON object"},
      {R"({"buffer": {}})", "unknown key \"buffer\"; the keys are buffers,"},
      {R"({"buffers": [1]})", "buffers must be an object"},
      {R"({"buffers": {"a": []}})", "buffers[\"a\"]: the key must be BINDING or SET.BINDING"},
      {R"({"buffers": {"1": [], "0.1": []}})", "buffers[\"0.1\"] is given twice"},
      {R"({"builtins": {"pos": []}})", "builtins[\"pos\"] is no builtin; they are position"},
      {R"({"push_constants": 1})", "push_constants must be an array of words"},
      {R"({"push_constants": [0, -1]})",
       "push_constants[1] must be an unsigned 32-bit number, not -1"},
      {R"({"push_constants": [4294967296]})", "push_constants[0] must be"},
      {std::string(100'000, '['), "the JSON is nested too deeply"}};
  for (const auto& [text, cause] : errors) {
    try {
      ParseInput(text, "in.json");
      ADD_FAILURE() << text;
    } catch (const ir::InputError& error) {
      EXPECT_TRUE(std::string_view(error.what()).starts_with("in.json: " + cause)) << error.what();
    }
  }
}

}  // namespace
}  // namespace passdiff::interp
