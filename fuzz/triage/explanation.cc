#include "fuzz/triage/explanation.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cstring>

#include "fuzz/oracle/oracle.h"
#include "fuzz/process/child.h"
#include "fuzz/process/message.h"
#include "fuzz/reduce/reducer.h"
#include "fuzz/triage/diff.h"
#include "fuzz/triage/through_spirv.h"
#include "fuzz/triage/wrong_load.h"
#include "ir/binary.h"
#include "ir/text.h"
#include "passes/registry.h"
#include "passes/stack.h"

namespace passdiff::fuzz {
namespace {

// Longer sections are cut: they are of a case that has yet to be reduced.
constexpr size_t kMostLines = 200;

// What the process that checks the case sends back, before the sections' titles and texts. It may
// be too damaged to do more with them.
enum Field : uint8_t { kSummary, kBefore, kStack, kFieldCount };

std::string InputText(const ir::Input& input) {
  std::string text;
  for (const auto& [slot, words] : input.given) {
    const std::string set = slot.set != 0 ? fmt::format("{}.", slot.set) : "";
    const std::string index = slot.space == ir::Space::kBuiltin
                                  ? std::string(ir::NameOf(static_cast<ir::Builtin>(slot.index)))
                                  : std::to_string(slot.index);
    text += fmt::format("{} {}{} = [{:#x}]\n", ir::NameOf(slot.space), set, index,
                        fmt::join(words, ", "));
  }
  return text + (input.given.empty() ? "Every word " : "Every other word ") +
         (input.seed == 0 ? "is 0.\n" : fmt::format("is made up from seed {}.\n", input.seed));
}

std::string PassText(const Result& result) {
  const passes::Step& guilty = result.steps.back().step;
  std::string text = ir::Print(ir::Pipeline{passes::Unbind(guilty)});
  if (!guilty.pass->files.empty())
    text += fmt::format(", in {}", fmt::join(guilty.pass->files, ", "));
  ir::Pipeline earlier;
  for (size_t i = 0; i + 1 < result.steps.size(); ++i)
    earlier.push_back(passes::Unbind(result.steps[i].step));
  return earlier.empty() ? text : text + "\nafter " + ir::Print(earlier);
}

// Runs in a process of its own.
std::string Observe(const ir::Case& test_case, Depth depth) {
  Oracle oracle;
  const Result& result = oracle.Check(test_case, {.verbose = depth == Depth::kFull});
  if (!result.failure) return "";
  const Failure& failure = *result.failure;
  passes::Compiler& compiler = passes::CompilerOf(*failure.pass);
  const ir::Shader* after = oracle.after();

  std::string before;
  ir::Encode({.shader = oracle.before(),
              .pipeline = {passes::Unbind(result.steps.back().step)},
              .inputs = test_case.inputs,
              .spirv = test_case.spirv},
             before);
  const std::string summary = failure.mismatch ? Describe(*failure.mismatch) : failure.site;
  const std::string_view stack(reinterpret_cast<const char*>(failure.stack.data()),
                               failure.stack.size() * sizeof(void*));
  std::string message = Pack({summary, before, stack});
  const auto add = [&](std::string_view title, std::string_view text) {
    message += Pack({title, text});
  };
  add("Compiler", fmt::format("{} {}", compiler.name(), compiler.version()));
  add("Pass", PassText(result));
  if (failure.mismatch) {
    add("Input", InputText(test_case.inputs.vectors[failure.mismatch->input]));
    add("Expected and actual", summary);
    add("First wrong load", DescribeWrongLoad(oracle.before(), *after, test_case.inputs,
                                              *failure.mismatch, oracle.run_options()));
  } else {
    const std::string_view line_break = failure.detail.empty() ? "" : "\n";
    add("Failure", failure.detail.starts_with(failure.site)
                       ? failure.detail
                       : fmt::format("{}{}{}", failure.site, line_break, failure.detail));
  }
  const std::string text = ir::Print(oracle.before());
  after != nullptr ? add("Diff", Diff(text, ir::Print(*after))) : add("Shader", text);
  return message;
}

// Runs in a process of its own, and keeps the first print-out out of the pass's way.
std::string PrintNatively(const ir::Case& before, bool run_pass) {
  std::vector<passes::OpenStep> steps;
  passes::Bind(before.pipeline, steps);
  passes::Compiler& compiler = passes::CompilerOf(*steps.back().step.pass);
  bool progress = false;
  if (compiler.LoadCase(before) || (run_pass && compiler.Run(steps.back().step, progress)))
    return "";
  return compiler.Print();
}

void Add(Explanation& explanation, std::string_view title, std::string text) {
  if (text.empty()) return;
  if (text.back() != '\n') text += '\n';
  const size_t lines = std::ranges::count(text, '\n');
  if (lines > kMostLines) {
    size_t end = 0;
    for (size_t line = 0; line < kMostLines; ++line) end = text.find('\n', end) + 1;
    text.resize(end);
    text += fmt::format(" ... {} more lines; reduce the case to see all ...\n", lines - kMostLines);
  }
  explanation.sections.push_back({std::string(title), std::move(text)});
}

// Without the guard's frames, which are the same for every crash.
std::string StackText(std::span<void* const> stack) {
  const std::string text = passes::Symbolize(stack);
  const size_t guard = text.find("passes/trap.h");
  return guard == std::string::npos ? text : text.substr(0, text.rfind('\n', guard));
}

// As one word for a shell, which no option parser takes for an option.
std::string Quote(std::string_view path) {
  std::string word = path.starts_with('-') ? "./" : "";
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::strchr("_-./", c) != nullptr;
  };
  if (std::ranges::all_of(path, is_plain)) return word.append(path);
  for (const char c : path) word += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return "'" + word + "'";
}

}  // namespace

std::optional<Explanation> Explain(const ir::Case& test_case, Depth depth) {
  // Here, and not in the child, so that a bad pipeline throws.
  std::vector<passes::OpenStep> steps;
  passes::Bind(test_case.pipeline, steps);

  std::string message;
  for (unsigned i = 0; i < kFreshTries && message.empty(); ++i) {
    message = RunTask([&] { return Observe(test_case, depth); }).output;
  }
  const std::vector<std::string_view> fields = Unpack(message);
  if (fields.size() < kFieldCount) return std::nullopt;
  Explanation explanation = {.summary = std::string(fields[kSummary])};
  for (size_t i = kFieldCount; i + 1 < fields.size(); i += 2)
    Add(explanation, fields[i], std::string(fields[i + 1]));
  if (depth == Depth::kBrief) return explanation;

  std::vector<void*> stack;
  for (size_t i = 0; i < fields[kStack].size(); i += sizeof(void*))
    stack.push_back(FromField<void*>(fields[kStack].substr(i)));
  if (!stack.empty()) Add(explanation, "Stack", StackText(stack));
  ir::Case before;
  ir::Decode(fields[kBefore], before);
  Add(explanation, "Through SPIR-V, in a driver's order",
      DescribeThroughSpirv(test_case, passes::PassNamed(before.pipeline.back().name)));
  for (const bool run_pass : {false, true}) {
    Add(explanation,
        run_pass ? "The compiler's print-out after the pass"
                 : "The compiler's print-out before the pass",
        RunTask([&] { return PrintNatively(before, run_pass); }).output);
  }
  return explanation;
}

std::string Render(const Explanation& explanation, std::string_view file) {
  std::string text;
  for (const auto& [title, body] : explanation.sections) {
    if (std::ranges::count(body, '\n') == 1) {
      text += fmt::format("{}: {}", title, body);
      continue;
    }
    text += title + ":\n";
    for (const std::string_view line : SplitLines(body)) text += fmt::format("  {}\n", line);
  }
  if (explanation.sections.empty()) text += explanation.summary + "\n";
  return text + fmt::format("Replay: passdiff check {}\n", Quote(file));
}

}  // namespace passdiff::fuzz
