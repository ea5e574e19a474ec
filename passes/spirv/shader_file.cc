#include "passes/spirv/shader_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <spirv/unified1/spirv.hpp>

#include "ir/input_error.h"
#include "ir/verify.h"
#include "passes/spirv/glsl.h"
#include "passes/spirv/import.h"
#include "passes/spirv/shader_format.h"
#include "passes/trap.h"

namespace passdiff::passes::spirv {
namespace {

constexpr Budget kFrontEndBudget = {120'000};

Words WordsOf(std::string_view bytes, const std::string& path) {
  if (bytes.size() % sizeof(uint32_t) != 0) {
    const Words whole = WordsOf(bytes.substr(0, bytes.size() / 4 * 4), path);
    throw ir::InputError(fmt::format("{}: invalid SPIR-V: it ends inside a word. {}", path,
                                     Validate(whole, true).value_or("")));
  }
  Words module(bytes.size() / sizeof(uint32_t));
  bytes.copy(reinterpret_cast<char*>(module.data()), bytes.size());
  if (!module.empty() && module[0] == __builtin_bswap32(spv::MagicNumber)) {
    for (uint32_t& word : module) word = __builtin_bswap32(word);
  }
  return module;
}

std::optional<ir::Stage> StageNamed(std::string_view name) {
  if (name == "comp") return ir::Stage::kCompute;
  if (name == "vert") return ir::Stage::kVertex;
  if (name == "frag") return ir::Stage::kFragment;
  return std::nullopt;
}

Words Translate(const std::string& path, std::string_view bytes, ShaderFormat format) {
  if (format == ShaderFormat::kBinary) return WordsOf(bytes, path);
  const std::string_view text = WithoutByteOrderMark(bytes);
  if (format == ShaderFormat::kAssembly) return Assemble(text, path);
  return CompileGlsl(text, path, *StageNamed(*GlslStageOf(path)));
}

// Neither glslang nor the validator survives every file.
Words ValidModule(const std::string& path, std::string_view bytes, ShaderFormat format) {
  Words module;
  std::optional<std::string> error;
  const Status crash = Guard(
      [&] {
        try {
          module = Translate(path, bytes, format);
          error = Validate(module, true);
          if (error) error = fmt::format("{}: invalid SPIR-V: {}", path, *error);
        } catch (const ir::InputError& refusal) {
          error = refusal.what();
        }
      },
      /*verbose=*/false, kFrontEndBudget);
  if (crash) error = fmt::format("{}: the front end fails on it: {}", path, crash->site);
  if (error) throw ir::InputError(*error);
  return module;
}

// No input can hold the address of an object, so nothing that is read through one is defined.
bool HasBufferAddresses(const ir::Shader& shader) {
  return std::ranges::any_of(shader.functions, [](const ir::Function& function) {
    return std::ranges::any_of(function.body, [](const ir::Instruction& instruction) {
      return IsDeref(instruction.op) && instruction.modes == ir::Mode::kGlobal;
    });
  });
}

void RequireConstants(const Words& module, std::span<const ir::Specialization> specializations,
                      const std::string& path) {
  const std::vector<uint32_t> ids = SpecializationIdsOf(module);
  for (const ir::Specialization& constant : specializations) {
    if (std::ranges::find(ids, constant.id) != ids.end()) continue;
    std::string others;
    for (const uint32_t id : ids)
      others += fmt::format("{}{}", others.empty() ? "; it has " : ", ", id);
    throw ir::InputError(
        fmt::format("{} has no specialisation constant {}{}", path, constant.id, others));
  }
}

std::string Read(ir::Stage stage, ir::Case& test_case) {
  if (const Status problem = Import(test_case.spirv, stage, /*verbose=*/false, test_case.shader)) {
    return problem->site;
  }
  if (const std::optional<ir::Violation> violation = ir::Verify(test_case.shader)) {
    return Describe(test_case.shader, *violation);
  }
  if (HasBufferAddresses(test_case.shader)) {
    return "a buffer reference (the storage class PhysicalStorageBuffer)";
  }
  test_case.spirv.fingerprint = ir::Fingerprint(test_case.shader);
  ir::MakeUpInputs(0, test_case.inputs);
  return "";
}

}  // namespace

std::vector<FileCase> ReadShaderFile(const std::string& path, std::string_view bytes,
                                     std::span<const ir::Specialization> specializations) {
  const ShaderFormat format = FormatOf(path, bytes).value_or(ShaderFormat::kBinary);
  if (format == ShaderFormat::kGlsl && !StageNamed(*GlslStageOf(path))) {
    return {
        {.entry_point = "main", .unsupported = fmt::format("the stage {}", *GlslStageOf(path))}};
  }
  const Words module = ValidModule(path, bytes, format);
  RequireConstants(module, specializations, path);
  std::vector<FileCase> cases;
  for (const EntryPoint& entry_point : EntryPointsOf(module)) {
    FileCase& entry = cases.emplace_back();
    entry.entry_point = entry_point.name;
    entry.test_case.spirv = {.module = module,
                             .entry_point = entry_point.name,
                             .specializations = {specializations.begin(), specializations.end()}};
    entry.unsupported = entry_point.stage ? Read(*entry_point.stage, entry.test_case)
                                          : "the execution model " + entry_point.model;
  }
  if (cases.empty()) throw ir::InputError(path + ": the module has no entry point");
  return cases;
}

}  // namespace passdiff::passes::spirv
