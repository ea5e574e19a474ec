// The one way in for the files that users name.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "cli/command.h"
#include "ir/case.h"
#include "ir/input_error.h"
#include "passes/spirv/shader_file.h"

namespace passdiff::cli {

using LoadedCase = passes::spirv::FileCase;

inline constexpr Option kEntryOption = {
    "--entry", Option::Count::kOptional, "NAME",
    "Which entry point of a SPIR-V module, by its name or its stage (default: the first)"};

// Reads a case, or each entry point of a shader, in any form that this build knows. Throws
// InputError.
std::vector<LoadedCase> LoadCases(const std::string& path,
                                  std::span<const ir::Specialization> constants = {});

// One of those, as kEntryOption names it. Throws InputError if it is unsupported, too.
ir::Case LoadCase(const std::string& path, const std::string& entry = "",
                  std::span<const ir::Specialization> constants = {});

// The paths, with each folder replaced by the cases in and below it, in order. It tells those by
// their names and first bytes. Throws InputError if that leaves nothing.
std::vector<std::string> FindCases(const std::vector<std::string>& paths);

}  // namespace passdiff::cli
