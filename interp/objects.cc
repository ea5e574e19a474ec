#include "interp/objects.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>

namespace passdiff::interp {
namespace {

using ir::Mode;
using InitializerKind = ir::Initializer::Kind;

constexpr uint32_t kNone = UINT32_MAX;
// Far from the numbers that shaders compute, so that a concrete run does not follow one of those.
constexpr uint32_t kFirstHandle = 0x9d350000;

}  // namespace

struct Objects::Handles {
  struct Hash {
    size_t operator()(const Escaped& escaped) const {
      const Place& place = escaped.place;
      return ir::Mix(uint64_t{place.object} << 32 | place.offset,
                     uint64_t{escaped.generation} << 32 | place.type.index());
    }
  };
  absl::flat_hash_map<Escaped, uint32_t, Hash> positions;
};

Objects::Objects(Memory& memory) : memory_(memory), handles_(std::make_unique<Handles>()) {}
Objects::~Objects() = default;

bool Objects::Reset(const ir::Shader& shader, const Program& program, const Feed& feed,
                    const Bindings& bindings, bool observe_shared) {
  shader_ = &shader;
  feed_ = &feed;
  observe_shared_ = observe_shared;
  shared_count_ = 0;
  shared_blocks_ = kNone;
  objects_.clear();
  next_local_.clear();
  first_local_.assign(shader.functions.size(), kNone);
  outputs_.clear();
  if (!escaped_.empty()) handles_->positions.clear();
  escaped_.clear();

  memory_.Reset(feed, bindings);
  for (const Binding& binding : bindings.all()) {
    const bool contended = binding.writable && ir::kCoherentModes.Has(binding.mode);
    memory_.AddRegion({.mode = binding.mode,
                       .contents = Region::Contents::kBound,
                       .contended = contended,
                       .observed = contended,
                       .aliased = binding.aliased,
                       .slot = binding.slot,
                       .size = binding.size});
  }
  for (const ir::Variable& variable : shader.variables) AddVariable(variable, bindings);
  first_binding_ = static_cast<uint32_t>(objects_.size());
  for (uint32_t i = 0; i < bindings.all().size(); ++i) {
    const Binding& binding = bindings.all()[i];
    AddObject(
        {.region = i, .size = binding.size, .mode = binding.mode, .writable = binding.writable},
        {});
  }
  first_register_ = static_cast<uint32_t>(objects_.size());
  for (const Register& declared : program.registers()) {
    AddPlain(Mode::kFunction, shader.types[declared.type].size, declared.function);
  }
  AddPlain(Mode::kPrivate, shader.scratch_size);
  AddPlain(Mode::kConstant, static_cast<uint32_t>(shader.constant_data.size()));
  objects_.back().prepared = shader.constant_data.empty();
  if (!memory_.Allocate()) return false;

  for (uint32_t i = 0; i < first_binding_; ++i) {
    if (objects_[i].mode == Mode::kOutput) AddOutput(ir::VariableId(i));
    // Blocks overlap, so one that is never used still shows its initializer.
    if (objects_[i].mode == Mode::kShared) Prepare(i);
  }
  return true;
}

void Objects::AddObject(const Object& object, ir::FunctionId owner) {
  next_local_.push_back(owner ? first_local_[owner] : kNone);
  if (owner) first_local_[owner] = static_cast<uint32_t>(objects_.size());
  objects_.push_back(object);
}

void Objects::AddPlain(Mode mode, uint32_t size, ir::FunctionId owner) {
  AddObject({.region = memory_.AddRegion({.mode = mode, .size = size}), .size = size, .mode = mode},
            owner);
}

void Objects::AddVariable(const ir::Variable& variable, const Bindings& bindings) {
  const ir::Type& type = shader_->types[variable.type];
  Object object{.size = type.size,
                .mode = variable.mode(),
                .has_layout = type.has_layout,
                .writable = IsWritable(variable.decorations),
                .prepared = !variable.initializer && variable.mode() != Mode::kInput &&
                            variable.mode() != Mode::kSystemValue};
  if (const std::optional<ir::Slot> slot = BoundSlot(variable)) {
    object.region = bindings.Find(*slot);
    object.size = memory_.region(object.region).size;
    object.has_layout = true;
    object.prepared = true;
  } else if (variable.mode() == Mode::kShared) {
    object.region = SharedRegion(variable, type.size);
  } else {
    object.region = memory_.AddRegion({.mode = variable.mode(), .size = type.size});
  }
  AddObject(object, variable.function);
}

uint32_t Objects::SharedRegion(const ir::Variable& variable, uint32_t size) {
  const bool is_block = variable.decorations.qualifiers.Has(ir::Qualifier::kAliased) ||
                        shader_->types[variable.type].is_block;
  if (is_block && shared_blocks_ != kNone) {
    Region& region = memory_.region(shared_blocks_);
    region.size = std::max(region.size, size);
    return shared_blocks_;
  }
  const uint32_t region =
      memory_.AddRegion({.mode = Mode::kShared,
                         .contended = true,
                         .observed = observe_shared_,
                         .slot = {ir::Space::kBuffer, kSharedSet, shared_count_++},
                         .size = size});
  if (is_block) shared_blocks_ = region;
  return region;
}

// An output's initializer counts as a store, since the outside world sees it.
void Objects::AddOutput(ir::VariableId id) {
  const size_t first = outputs_.size();
  ListInterfaceWords(*shader_, id, outputs_);
  Prepare(id.index());
  const uint32_t region = objects_[id.index()].region;
  const bool initialized = static_cast<bool>(shader_->variables[id].initializer);
  for (const InterfaceWord& word : std::span(outputs_).subspan(first)) {
    if (initialized) {
      const Cell value = memory_.Read(region, word.offset, word.bytes);
      memory_.Write(region, word.offset, word.bytes, value, kAllLanes);
    } else if (word.fetches_framebuffer) {
      memory_.Preset(region, word.offset, word.bytes, Unwritten(word));
    }
  }
}

Cell Objects::Unwritten(const InterfaceWord& output) const {
  if (!output.fetches_framebuffer) return feed_->Undefined(output.slot.index * 4 + output.word);
  const Source source = feed_->Open({ir::Space::kFramebuffer, 0, output.slot.index});
  return {output.is_bool ? source.ReadBool(output.word) : source.Read(output.word), Marks{}};
}

void Objects::Initialize(uint32_t object) {
  objects_[object].prepared = true;
  const uint32_t region = objects_[object].region;
  if (object == constant_data()) {
    memory_.StartImage(region);
    memory_.SetImage(region, 0, shader_->constant_data.data(), shader_->constant_data.size());
    return;
  }
  const ir::Variable& variable = shader_->variables[ir::VariableId(object)];
  if (!variable.initializer) {
    FillInput(ir::VariableId(object));
  } else if (variable.initializer.kind == InitializerKind::kPointer) {
    const ir::VariableId pointee = variable.initializer.pointee;
    const Cell handle = HandleOf({.object = pointee.index(),
                                  .end = objects_[pointee.index()].size,
                                  .type = shader_->variables[pointee].type});
    for (uint32_t offset = 0; offset + 4 <= objects_[object].size; offset += 4) {
      memory_.Preset(region, offset, 4, handle);
    }
  } else {
    PaintInitializer(variable, region);
  }
}

void Objects::PaintInitializer(const ir::Variable& variable, uint32_t region) {
  if (memory_.region(region).contents != Region::Contents::kImage) memory_.StartImage(region);
  const bool is_null = variable.initializer.kind == InitializerKind::kNull;
  const uint64_t* scalar = variable.initializer.scalars.data();
  shader_->types.ForEachLeaf(variable.type, [&](ir::TypeId id, uint32_t offset) {
    const ir::Type& leaf = shader_->types[id];
    for (uint32_t i = 0; i < leaf.length; ++i) {
      uint64_t bits = is_null ? 0 : *scalar++;
      if (leaf.scalar == ir::Scalar::kBool && bits != 0) bits = UINT32_MAX;
      memory_.SetImage(region, offset + i * leaf.step, &bits, ir::BytesOf(leaf.scalar));
    }
  });
}

void Objects::FillInput(ir::VariableId id) {
  input_words_.clear();
  ListInterfaceWords(*shader_, id, input_words_);
  for (auto word = input_words_.begin(); word != input_words_.end();) {
    const ir::Slot slot = word->slot;
    const Source source = feed_->Open(slot);
    for (; word != input_words_.end() && word->slot == slot; ++word) {
      const Cell value = {word->is_bool ? source.ReadBool(word->word) : source.Read(word->word),
                          {}};
      memory_.Preset(objects_[id.index()].region, word->offset, word->bytes, value);
    }
  }
}

uint64_t Objects::Leave(ir::FunctionId function) {
  uint64_t words = 0;
  for (uint32_t i = first_local_[function]; i != kNone; i = next_local_[i]) {
    Object& object = objects_[i];
    ++object.generation;
    words += object.size / 4 + 1;
    memory_.Refresh(object.region);
    const ir::VariableId variable = VariableOf(i);
    if (variable && shader_->variables[variable].initializer.kind == InitializerKind::kPointer) {
      object.prepared = false;
    }
  }
  return words;
}

Cell Objects::HandleOf(Place place) {
  place.lanes = 0;
  const Escaped escaped = {place, objects_[place.object].generation};
  const auto [entry, is_new] =
      handles_->positions.try_emplace(escaped, static_cast<uint32_t>(escaped_.size()));
  if (is_new) escaped_.push_back(escaped);
  return {Splat(kFirstHandle + entry->second), Marks{UINT32_MAX, UINT32_MAX}};
}

Place Objects::Resolve(uint32_t handle, bool checks_lifetime) {
  if (handle - kFirstHandle >= escaped_.size()) return Nowhere();
  const Escaped escaped = escaped_[handle - kFirstHandle];
  if (checks_lifetime && escaped.generation != objects_[escaped.place.object].generation) {
    return Nowhere();
  }
  Prepare(escaped.place.object);
  return escaped.place;
}

}  // namespace passdiff::interp
