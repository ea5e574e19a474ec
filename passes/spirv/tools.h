// The calls into SPIRV-Tools. None is guarded.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace passdiff::passes::spirv {

using Words = std::vector<uint32_t>;

// What a module has before its first instruction.
inline constexpr size_t kHeaderWords = 5;

// `2023.1`.
std::string ToolsVersion();

// The validator's message, if it refuses the module. Offsets and strides in blocks are not checked:
// which rules apply depends on the device.
std::optional<std::string> Validate(std::span<const uint32_t> module, bool with_names);

// Runs `spirv-opt FLAG` on a valid module. Returns the optimizer's message if it gives up.
std::optional<std::string> Optimize(const Words& module, const std::string& flag, Words& result);

// The passes that a flag such as `-O` stands for, as flags without their dashes.
std::vector<std::string> PassesOf(const std::string& flag);

// The version is that of the `; Version:` comment that a disassembly starts with, or else the
// oldest from 1.3 on under which the module is valid. Throws InputError with `NAME:LINE: cause`.
Words Assemble(std::string_view text, std::string_view name);
std::string Disassemble(const Words& module);

// `spv1.3`, as the tools' `--target-env` takes it.
std::string TargetEnvironment(const Words& module);

}  // namespace passdiff::passes::spirv
