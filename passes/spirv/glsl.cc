#include "passes/spirv/glsl.h"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <deque>

#include "ir/case_file.h"
#include "ir/input_error.h"

namespace passdiff::passes::spirv {
namespace {

constexpr size_t kMaxIncludeDepth = 64;
// For a file with no `#version` line.
constexpr int kDefaultVersion = 450;

class Includer : public glslang::TShader::Includer {
 public:
  IncludeResult* includeLocal(const char* header, const char* includer, size_t depth) override {
    if (depth > kMaxIncludeDepth) return nullptr;
    const std::string_view from = includer;
    const std::string path =
        header[0] == '/' ? header : std::string(from.substr(0, from.rfind('/') + 1)) + header;
    try {
      const std::string_view text = WithoutByteOrderMark(texts_.emplace_back(ir::ReadFile(path)));
      return &results_.emplace_back(path, text.data(), text.size(), nullptr);
    } catch (const ir::InputError&) {
      return nullptr;  // glslang words the error.
    }
  }
  void releaseInclude(IncludeResult*) override {}

 private:
  std::deque<std::string> texts_;
  std::deque<IncludeResult> results_;
};

EShLanguage LanguageOf(ir::Stage stage) {
  return stage == ir::Stage::kVertex     ? EShLangVertex
         : stage == ir::Stage::kFragment ? EShLangFragment
                                         : EShLangCompute;
}

// Not every message of glslang's names the file.
[[noreturn]] void Refuse(const std::string& path, std::string log) {
  log.erase(log.find_last_not_of(" \n") + 1);
  throw ir::InputError(log.find(path) == log.npos ? path + ": " + log : log);
}

}  // namespace

std::string_view WithoutByteOrderMark(std::string_view text) {
  constexpr std::string_view kMark = "\xef\xbb\xbf";
  return text.substr(text.starts_with(kMark) ? kMark.size() : 0);
}

Words CompileGlsl(std::string_view source, const std::string& path, ir::Stage stage) {
  [[maybe_unused]] static const bool kInitialized = glslang::InitializeProcess();
  const EShLanguage language = LanguageOf(stage);
  const auto messages = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules);
  const char* text = source.data();
  const char* name = path.c_str();
  const int length = static_cast<int>(source.size());

  glslang::TShader shader(language);
  shader.setStringsWithLengthsAndNames(&text, &length, &name, 1);
  shader.setEnvInput(glslang::EShSourceGlsl, language, glslang::EShClientVulkan, 100);
  shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_1);
  shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_3);
  shader.setEnvInputVulkanRulesRelaxed();
  shader.setAutoMapBindings(true);
  shader.setAutoMapLocations(true);
  Includer includer;
  if (!shader.parse(GetDefaultResources(), kDefaultVersion, false, messages, includer)) {
    Refuse(path, shader.getInfoLog());
  }

  glslang::TProgram program;
  program.addShader(&shader);
  if (!program.link(messages) || !program.mapIO()) Refuse(path, program.getInfoLog());
  Words module;
  glslang::GlslangToSpv(*program.getIntermediate(language), module);
  return module;
}

}  // namespace passdiff::passes::spirv
