#include "passes/spirv/export/module.h"

#include <algorithm>
#include <cstring>

#include "ir/bits.h"
#include "passes/spirv/export/export.h"

namespace passdiff::passes::spirv {

void Code::Add(spv::Op op, Operands first, Operands rest) {
  const size_t count = 1 + first.size() + rest.size();
  if (count > UINT16_MAX) throw Inexpressible("an instruction of more than 65,535 words");
  words.push_back(static_cast<uint32_t>(count) << spv::WordCountShift | op);
  words.insert(words.end(), first.begin(), first.end());
  words.insert(words.end(), rest.begin(), rest.end());
}

void Code::AddWithString(spv::Op op, Operands before, std::string_view text, Operands after) {
  std::vector<uint32_t> rest(text.size() / 4 + 1);
  std::memcpy(rest.data(), text.data(), text.size());
  rest.insert(rest.end(), after.begin(), after.end());
  Add(op, before, rest);
}

void Module::Require(spv::Capability capability, std::string_view extension) {
  if (std::ranges::find(required_, capability) != required_.end()) return;
  required_.push_back(capability);
  capabilities_.Add(spv::OpCapability, {capability});
  if (!extension.empty()) Enable(extension);
}

void Module::Enable(std::string_view extension) {
  if (interned_.try_emplace(ir::Mix(spv::OpExtension, extension)).second) {
    extensions_.AddWithString(spv::OpExtension, {}, extension);
  }
}

Id Module::Glsl() {
  if (glsl_ == 0) glsl_ = NewId();
  return glsl_;
}

Id& Module::Interned(spv::Op op, uint64_t variant, Operands operands) {
  uint64_t key = ir::Mix(op, variant);
  for (const uint32_t word : operands) key = ir::Mix(key, word);
  return interned_[key];
}

Id Module::Type(spv::Op op, Operands operands, uint64_t variant, bool* is_new) {
  Id& id = Interned(op, variant, operands);
  if (is_new != nullptr) *is_new = id == 0;
  if (id == 0) {
    id = NewId();
    globals_.Add(op, {id}, operands);
  }
  return id;
}

Id Module::Constant(spv::Op op, Id type, Operands operands) {
  Id& id = Interned(op, type, operands);
  if (id == 0) {
    id = NewId();
    globals_.Add(op, {type, id}, operands);
  }
  return id;
}

Id Module::Global(Id pointer_type, spv::StorageClass storage, Id initializer) {
  const Id id = NewId();
  globals_.Add(spv::OpVariable, {pointer_type, id, storage},
               initializer != 0 ? Operands{initializer} : Operands());
  return id;
}

void Module::Name(Id id, std::string_view name) {
  constexpr size_t kLongestName = 256;
  name = name.substr(0, std::min(name.find('\0'), kLongestName));
  if (!name.empty()) names_.AddWithString(spv::OpName, {id}, name);
}

void Module::Decorate(Id id, spv::Decoration decoration, Operands operands) {
  decorations_.Add(spv::OpDecorate, {id, decoration}, operands);
}

void Module::DecorateMember(Id id, uint32_t member, spv::Decoration decoration, Operands operands) {
  decorations_.Add(spv::OpMemberDecorate, {id, member, decoration}, operands);
}

std::vector<uint32_t> Module::Finish(uint32_t version) const {
  Code models;
  if (glsl_ != 0) models.AddWithString(spv::OpExtInstImport, {glsl_}, "GLSL.std.450");
  models.Add(spv::OpMemoryModel, {spv::AddressingModelLogical, spv::MemoryModelGLSL450});

  std::vector<uint32_t> words = {spv::MagicNumber, version, 0, bound_, 0};
  for (const Code* code :
       std::initializer_list<const Code*>{&capabilities_, &extensions_, &models, &entry_, &names_,
                                          &decorations_, &globals_, &functions_}) {
    words.insert(words.end(), code->words.begin(), code->words.end());
  }
  return words;
}

}  // namespace passdiff::passes::spirv
