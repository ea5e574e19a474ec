// Parses one function, from its parameters to its closing brace.
#pragma once

#include <string_view>
#include <unordered_map>
#include <vector>

#include "ir/shader.h"
#include "ir/text/declaration_parser.h"
#include "ir/text/scanner.h"

namespace passdiff::ir {

// What a function's text leaves for later, when the whole file is read.
struct FunctionSource {
  // A phi's source, whose edge and value may both lie ahead.
  struct PhiText {
    ValueId phi;
    std::string_view edge;
    std::string_view value;
  };
  struct CallText {
    ValueId call;
    std::string_view callee;
  };

  size_t position = 0;
  IdVector<ValueId, size_t> positions;
  std::vector<CallText> calls;
};

// The labels that all functions share.
struct ShaderScope {
  std::unordered_map<std::string_view, FunctionId> functions;
  std::unordered_map<std::string, uint32_t> opaque_names;
  uint32_t instruction_count = 0;
};

class BodyParser {
 public:
  BodyParser(Scanner& scanner, DeclarationParser& declarations, ShaderScope& scope, Shader& shader,
             FunctionId id);

  FunctionSource Run() &&;

 private:
  // An operand as it is written. A number waits until the other operands show its shape.
  struct OperandText {
    size_t position = 0;
    Operand operand;
    unsigned width = 0;  // Of the swizzle, the value or the list of numbers; 0 for a lone number.
    std::vector<std::string_view> numbers;
  };

  // body_parser.cc: statements and control flow.
  void ParseParameters();
  void ParseBlock(uint32_t depth);
  void ParseStatement(uint32_t depth);
  void ParseIf(uint32_t depth);
  void ParseLoop(uint32_t depth);
  bool AcceptSecondPart(std::string_view keyword);
  void ParsePhiSources();
  void ResolvePhis();
  void Define(std::string_view label, ValueId id);
  ValueId Find(std::string_view label) const;
  ValueId Add(const Instruction& in, std::span<const Operand> operands = {});

  // instruction_parser.cc: operands and attributes.
  ValueId ParseInstruction(Op op, Shape written);
  uint32_t ParseAttribute(Attribute attribute);
  void ParseKeyedAttributes(Instruction& in);
  uint32_t ParseMember(ValueId parent);
  uint32_t ParseWriteMask();
  ValueId ParseConst(Shape written);
  ValueId AddConst(std::span<const std::string_view> numbers, Shape shape);
  void ParseOperands(Instruction& in);
  OperandText ParseOperand(bool swizzled);
  ValueId ParsePath(ValueId deref);
  ValueId AddInferred(const Instruction& in, std::span<const Operand> operands);
  void FitAluWidths(Instruction& in) const;
  Shape ShapeForNumber(const Instruction& in, unsigned operand) const;

  Scanner& scanner_;
  DeclarationParser& declarations_;
  ShaderScope& scope_;
  Shader& shader_;
  FunctionId id_;
  Function& function_;
  FunctionSource source_;
  size_t statement_ = 0;  // Where the current statement starts.
  std::unordered_map<std::string_view, ValueId> values_;
  std::vector<FunctionSource::PhiText> phi_sources_;
  std::string_view callee_;
  std::vector<OperandText> texts_;
  std::vector<Operand> operands_;
};

}  // namespace passdiff::ir
