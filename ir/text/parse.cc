// Parses the statements at the top level of a `.sir` file.
#include <fmt/core.h>

#include "ir/input_error.h"
#include "ir/limits.h"
#include "ir/text.h"
#include "ir/text/body_parser.h"
#include "ir/text/declaration_parser.h"
#include "ir/text/scanner.h"
#include "ir/text/syntax.h"
#include "ir/verify.h"

namespace passdiff::ir {
namespace {

void ParsePasses(Scanner& scanner, Pipeline& pipeline) {
  const auto word = [&](std::string_view what) {
    return std::string(scanner.Run(IsPipelineCharacter, what));
  };
  do {
    while (scanner.Accept('\n')) continue;
    if (pipeline.size() == kMaxPipelineLength) {
      scanner.FailExpecting(fmt::format("at most {} passes", kMaxPipelineLength));
    }
    pipeline.push_back({.name = word("the name of a pass")});
    if (!scanner.Accept('(') || scanner.Accept(')')) continue;
    do {
      KeyValue& argument = pipeline.back().arguments.emplace_back();
      argument.key = word("the name of a parameter");
      scanner.Expect('=');
      argument.value = word("the parameter's value");
    } while (scanner.Accept(','));
    scanner.Expect(')');
  } while (scanner.Accept(','));
}

class CaseParser {
 public:
  CaseParser(std::string_view text, std::string_view file_name)
      : scanner_(text, file_name), declarations_(scanner_, case_.shader) {}

  Case Run() && {
    ParseVersion();
    for (scanner_.SkipEmptyStatements(); !scanner_.AtEnd(); scanner_.SkipEmptyStatements()) {
      ParseStatement();
      scanner_.EndStatement();
    }
    declarations_.EndShader();
    ResolveFunctions();
    if (case_.inputs.vectors.empty()) {
      Inputs made_up;
      MakeUpInputs(0, made_up);
      case_.inputs.vectors = std::move(made_up.vectors);
    }
    if (const std::optional<Violation> violation = Verify(case_)) Report(*violation);
    if (!case_.spirv.module.empty()) case_.spirv.fingerprint = Fingerprint(case_.shader);
    return std::move(case_);
  }

 private:
  void ParseVersion() {
    scanner_.SkipEmptyStatements();
    const size_t position = scanner_.Position();
    if (!scanner_.AcceptWord("sir")) {
      scanner_.FailExpecting(fmt::format("the version line `sir {}`", kTextVersion));
    }
    const uint64_t version = scanner_.Unsigned(UINT64_MAX);
    if (version != kTextVersion) {
      scanner_.FailAt(
          position,
          fmt::format("the file has format version {}, and this passdiff reads version {}", version,
                      kTextVersion));
    }
    scanner_.EndStatement();
  }

  void ParseStatement() {
    Shader& shader = case_.shader;
    const std::string_view keyword = scanner_.Word("a declaration");
    if (keyword == "note") {
      ParseNote();
    } else if (keyword == "pipeline") {
      ParsePasses(scanner_, case_.pipeline);
    } else if (keyword == "seeds") {
      do {
        AddInput().seed = scanner_.Unsigned(UINT64_MAX);
      } while (scanner_.Accept(','));
    } else if (keyword == "input" && scanner_.Peek() != '@') {
      ParseInput();
    } else if (keyword == "alias") {
      ParseAlias();
    } else if (keyword == "spirv_idioms") {
      case_.spirv.idioms = scanner_.Unsigned();
    } else if (keyword == "spirv_specialize") {
      ParseSpecialization();
    } else if (keyword == "spirv_module") {
      case_.spirv.entry_point = scanner_.Quoted();
      ParseWords(case_.spirv.module);
    } else if (keyword == "stage") {
      if (!shader.functions.empty())
        scanner_.FailAt(keyword, "the stage comes before the functions");
      shader.stage = scanner_.Named<Stage>("a stage");
    } else if (keyword == "scratch_size") {
      shader.scratch_size = scanner_.Unsigned(kMaxMemoryBytes);
    } else if (keyword == "constant_data") {
      declarations_.ParseConstantData();
    } else if (keyword == "struct" || keyword == "block") {
      declarations_.ParseStruct(keyword == "block");
    } else if (keyword == "function" || keyword == "entry") {
      ParseFunction(keyword);
    } else if (const std::optional<Mode> mode = FromName<Mode>(keyword)) {
      declarations_.ParseVariable(*mode, {});
    } else {
      scanner_.Rewind(scanner_.PositionOf(keyword));
      scanner_.FailExpecting("a declaration");
    }
  }

  void ParseNote() {
    KeyValue& note = case_.notes.emplace_back();
    note.key = scanner_.Peek() == '"' ? scanner_.Quoted()
                                      : scanner_.Run(IsNoteKeyCharacter, "the note's key");
    if (scanner_.Peek() == '"') {
      note.value = scanner_.Quoted();
      return;
    }
    scanner_.Expect(':');
    while (scanner_.AcceptAdjacent(' ') || scanner_.AcceptAdjacent('\t')) continue;
    note.value = scanner_.RestOfLine();
    const bool is_block = note.value.empty();
    size_t end = scanner_.Position();
    for (; scanner_.Accept('\n') && scanner_.Accept('|'); end = scanner_.Position()) {
      scanner_.AcceptAdjacent(' ');
      note.value.append(is_block ? "" : "\n").append(scanner_.RestOfLine());
      if (is_block) note.value += '\n';
    }
    scanner_.Rewind(end);
  }

  Input& AddInput() {
    inputs_position_ = scanner_.Position();
    if (case_.inputs.vectors.size() == kMaxInputs) {
      scanner_.FailExpecting(fmt::format("at most {} input vectors", kMaxInputs));
    }
    return case_.inputs.vectors.emplace_back();
  }

  Slot ParseSlot() {
    Slot slot{.space = scanner_.Named<Space>("a kind of slot")};
    if (slot.space == Space::kBuiltin) {
      slot.index = scanner_.OneOf(NamesOf(Builtin{}), "a builtin");
    } else if (slot.space == Space::kBuffer) {
      slot.index = scanner_.Unsigned();
      if (scanner_.AcceptAdjacent('.')) slot.set = std::exchange(slot.index, scanner_.Unsigned());
    } else if (slot.space != Space::kPushConstants) {
      slot.index = scanner_.Unsigned(kMaxLocation);
    }
    return slot;
  }

  void ParseInput() {
    Input& input = AddInput();
    if (scanner_.AcceptWord("seed")) {
      scanner_.Expect('=');
      input.seed = scanner_.Unsigned(UINT64_MAX);
    }
    if (!scanner_.Accept('{')) return;
    while (scanner_.NextInBraces()) {
      input.given.push_back({.slot = ParseSlot()});
      scanner_.Expect('=');
      ParseWords(input.given.back().words);
      scanner_.EndStatement();
    }
  }

  void ParseWords(std::vector<uint32_t>& words) {
    for (uint32_t depth = 0; scanner_.NextItem(depth);) {
      words.push_back(scanner_.ScalarOf(scanner_.NumberToken(), Scalar::kU32));
    }
  }

  void ParseSpecialization() {
    Specialization& constant = case_.spirv.specializations.emplace_back();
    constant.id = scanner_.Unsigned();
    scanner_.Expect('=');
    constant.bits = scanner_.Unsigned(UINT64_MAX);
  }

  void ParseAlias() {
    inputs_position_ = scanner_.Position();
    const Slot alias = ParseSlot();
    scanner_.Expect('=');
    case_.inputs.aliases.push_back({.alias = alias, .target = ParseSlot()});
  }

  void ParseFunction(std::string_view keyword) {
    Shader& shader = case_.shader;
    const FunctionId id = shader.functions.next_id();
    if (keyword == "entry") {
      if (shader.entry) scanner_.FailAt(keyword, "the shader already has an entry point");
      if (!scanner_.AcceptWord("function")) scanner_.FailExpecting("`function`");
      shader.entry = id;
    }
    const std::string_view label = scanner_.Label("the function's name");
    if (!scope_.functions.emplace(label, id).second) {
      scanner_.FailAt(label, fmt::format("function `{}` is already defined", label));
    }
    shader.functions.Add({.name = StemOfLabel(label)});
    sources_.push_back(BodyParser(scanner_, declarations_, scope_, shader, id).Run());
  }

  void ResolveFunctions() {
    Shader& shader = case_.shader;
    if (!shader.entry && scope_.functions.contains("main")) shader.entry = scope_.functions["main"];
    if (!shader.entry && shader.functions.size() == 1) shader.entry = FunctionId(0);
    if (!shader.entry) scanner_.FailExpecting("a function `main`, or an `entry function`");
    for (const FunctionId id : sources_.ids()) {
      for (const auto& [call, callee] : sources_[id].calls) {
        const auto found = scope_.functions.find(callee);
        if (found == scope_.functions.end()) {
          scanner_.FailAt(callee, fmt::format("function `{}` is not defined", callee));
        }
        shader.functions[id][call].index = found->second.index();
      }
    }
  }

  [[noreturn]] void Report(const Violation& violation) const {
    size_t position = Verify(case_.shader) ? 0 : inputs_position_;
    if (violation.variable) position = declarations_.PositionOf(violation.variable);
    if (violation.function) {
      const FunctionSource& source = sources_[violation.function];
      position = violation.instruction ? source.positions[violation.instruction] : source.position;
    }
    scanner_.FailAt(position,
                    violation.rule + (violation.detail.empty() ? "" : ": ") + violation.detail);
  }

  Case case_;
  Scanner scanner_;
  DeclarationParser declarations_;
  ShaderScope scope_;
  IdVector<FunctionId, FunctionSource> sources_;
  size_t inputs_position_ = 0;
};

}  // namespace

Case Parse(std::string_view text, std::string_view file_name) {
  return CaseParser(text, file_name.empty() ? "<text>" : file_name).Run();
}

Pipeline ParsePipeline(std::string_view text) {
  Scanner scanner(text, "");
  Pipeline pipeline;
  try {
    ParsePasses(scanner, pipeline);
    if (!scanner.AtEnd()) scanner.FailExpecting("`,` or the end");
  } catch (const InputError& error) {
    throw InputError(fmt::format("in the pipeline {}: {}", Quote(text), error.what()));
  }
  return pipeline;
}

}  // namespace passdiff::ir
