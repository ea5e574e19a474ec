// The `.sir` text form. docs/sir.md describes it.
#pragma once

#include <string>
#include <string_view>

#include "ir/case.h"

namespace passdiff::ir {

std::string Print(const Case& test_case);
// The shader's part of a case's text, with no version line.
std::string Print(const Shader& shader);
// One instruction, as its line reads in the shader's text, without indentation.
std::string Print(const Shader& shader, FunctionId function, ValueId instruction);
// As on the command line: `mesa:a(x=1,y=2),mesa:b`.
std::string Print(const Pipeline& pipeline);

// Parses and verifies. Throws InputError with `FILE:LINE:COLUMN: cause`.
Case Parse(std::string_view text, std::string_view file_name);
// Checks the syntax alone, not the names. Throws InputError.
Pipeline ParsePipeline(std::string_view text);

}  // namespace passdiff::ir
