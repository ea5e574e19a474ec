#include "ir/text/body_parser.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "ir/builder.h"
#include "ir/cfg.h"
#include "ir/limits.h"
#include "ir/text/syntax.h"

namespace passdiff::ir {

BodyParser::BodyParser(Scanner& scanner, DeclarationParser& declarations, ShaderScope& scope,
                       Shader& shader, FunctionId id)
    : scanner_(scanner),
      declarations_(declarations),
      scope_(scope),
      shader_(shader),
      id_(id),
      function_(shader.functions[id]) {}

FunctionSource BodyParser::Run() && {
  statement_ = source_.position = scanner_.Position();
  ParseParameters();
  ParseBlock(0);
  declarations_.EndFunction();
  if (!phi_sources_.empty()) ResolvePhis();
  return std::move(source_);
}

ValueId BodyParser::Add(const Instruction& in, std::span<const Operand> operands) {
  if (++scope_.instruction_count > kMaxInstructions) {
    scanner_.FailAt(statement_,
                    fmt::format("too many instructions: the limit is {}", kMaxInstructions));
  }
  source_.positions.push_back(statement_);
  return Builder(shader_, id_).Add(in, operands);
}

void BodyParser::Define(std::string_view label, ValueId id) {
  if (values_.emplace(label, id).second) return;
  scanner_.FailAt(scanner_.PositionOf(label) - 1, fmt::format("%{} is already defined", label));
}

ValueId BodyParser::Find(std::string_view label) const {
  const auto found = values_.find(label);
  if (found != values_.end()) return found->second;
  scanner_.FailAt(scanner_.PositionOf(label) - 1, fmt::format("%{} is not defined", label));
}

void BodyParser::ParseParameters() {
  scanner_.Expect('(');
  while (!scanner_.Accept(')')) {
    const auto index = static_cast<uint32_t>(function_.parameters.size());
    if (index != 0) scanner_.Expect(',');
    std::string_view label;
    if (scanner_.Accept('%')) {
      label = scanner_.Label("the parameter's name");
      scanner_.Expect(':');
    }
    const Shape shape = function_.parameters.emplace_back(declarations_.ParseShape());
    if (!label.empty()) Define(label, Add({.op = Op::kParam, .shape = shape, .index = index}));
  }
}

void BodyParser::ParseBlock(uint32_t depth) {
  if (depth > kMaxBlockNesting) {
    scanner_.FailAt(statement_, fmt::format("ifs and loops are nested too deeply: the limit is {}",
                                            kMaxBlockNesting));
  }
  scanner_.Expect('{');
  while (scanner_.NextInBraces()) {
    ParseStatement(depth);
    scanner_.EndStatement();
  }
}

void BodyParser::ParseStatement(uint32_t depth) {
  statement_ = scanner_.Position();
  std::string_view label;
  Shape written;
  if (scanner_.Accept('%')) {
    label = scanner_.Label("the value's name");
    if (scanner_.Accept(':')) written = declarations_.ParseShape();
    scanner_.Expect('=');
  } else if (scanner_.AcceptWord("var")) {
    declarations_.ParseVariable(Mode::kFunction, id_);
    return;
  }
  const std::string_view name = scanner_.Word("an opcode");
  const std::optional<Op> op = FindOp(name);
  if (!op) scanner_.FailAt(name, fmt::format("unknown opcode `{}`", name));
  if (!label.empty() && !Info(*op).has_result) {
    scanner_.FailAt(name, fmt::format("`{}` has no result to name", name));
  }
  if (op == Op::kIf) {
    ParseIf(depth);
  } else if (op == Op::kLoop) {
    ParseLoop(depth);
  } else if (IsMarker(*op)) {
    scanner_.FailAt(name, fmt::format("`{}` cannot start a statement", name));
  } else {
    const ValueId id = ParseInstruction(*op, written);
    if (!label.empty()) Define(label, id);
  }
}

bool BodyParser::AcceptSecondPart(std::string_view keyword) {
  const size_t end = scanner_.Position();
  scanner_.SkipEmptyStatements();
  if (scanner_.AcceptWord(keyword)) return true;
  scanner_.Rewind(end);
  return false;
}

void BodyParser::ParseIf(uint32_t depth) {
  ParseInstruction(Op::kIf, {});
  ParseBlock(depth + 1);
  Add({.op = Op::kElse});
  if (AcceptSecondPart("else")) ParseBlock(depth + 1);
  Add({.op = Op::kEndIf});
}

void BodyParser::ParseLoop(uint32_t depth) {
  Add({.op = Op::kLoop});
  ParseBlock(depth + 1);
  if (AcceptSecondPart("continuing")) {
    Add({.op = Op::kContinuing});
    ParseBlock(depth + 1);
  }
  Add({.op = Op::kEndLoop});
}

// Leaves the sources that are already defined in `operands_`, for the phi to take its shape from.
void BodyParser::ParsePhiSources() {
  if (scanner_.AtStatementEnd()) return;
  do {
    const std::string_view edge = scanner_.Word("the label of an edge");
    scanner_.Expect(':');
    scanner_.Expect('%');
    const std::string_view value = scanner_.Label("a value's name");
    phi_sources_.push_back({function_.body.next_id(), edge, value});
    if (values_.contains(value)) operands_.insert(operands_.end(), {ValueId(), Find(value)});
  } while (scanner_.Accept(','));
}

void BodyParser::ResolvePhis() {
  // The graph needs every break and continue to be inside a loop.
  uint32_t loops = 0;
  for (const ValueId id : function_.body.ids()) {
    const Op op = function_[id].op;
    loops += (op == Op::kLoop ? 1 : 0) - (op == Op::kEndLoop ? 1 : 0);
    if (loops == 0 && (op == Op::kBreak || op == Op::kContinue)) return;
  }
  const Cfg cfg(function_);
  for (auto text = phi_sources_.begin(); text != phi_sources_.end();) {
    const ValueId phi = text->phi;
    std::multimap<std::string_view, ValueId> open_edges;
    for (const Edge& edge : cfg.Predecessors(cfg.BlockOf(phi))) {
      open_edges.emplace(EdgeLabel(function_[edge.name].op), edge.name);
    }
    std::vector<PhiSource> sources;
    for (; text != phi_sources_.end() && text->phi == phi; ++text) {
      const auto edge = open_edges.lower_bound(text->edge);
      if (edge == open_edges.end() || edge->first != text->edge) {
        scanner_.FailAt(text->edge, fmt::format("no further `{}` edge leads here", text->edge));
      }
      sources.push_back({edge->second, Find(text->value)});
      open_edges.erase(edge);
    }
    if (!open_edges.empty()) {
      scanner_.FailAt(source_.positions[phi], fmt::format("the phi has no source for a `{}` edge",
                                                          open_edges.begin()->first));
    }
    std::ranges::sort(sources, {}, &PhiSource::edge);
    Builder(shader_, id_).SetPhiSources(phi, sources);
  }
}

}  // namespace passdiff::ir
