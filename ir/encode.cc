#include <xxhash.h>

#include <algorithm>
#include <cstring>
#include <vector>

#include "ir/attribute.h"
#include "ir/binary.h"
#include "ir/binary_format.h"
#include "ir/bits.h"

namespace passdiff::ir {
namespace {

class Encoder {
 public:
  Encoder(const Shader& shader, std::string& bytes, IdVector<TypeId, TypeId>& stored_ids)
      : shader_(shader), bytes_(bytes), stored_ids_(stored_ids) {
    bytes_.resize(std::max(bytes_.size(), kFirstGuess));
  }

  void WriteCase(const Case& test_case) {
    Raw(kBinaryMagic);
    Numbers(kBinaryVersion);
    WriteShader();
    Numbers(test_case.pipeline.size());
    for (const PassCall& call : test_case.pipeline) {
      Text(call.name);
      WritePairs(call.arguments);
    }
    WriteInputs(test_case.inputs);
    WritePairs(test_case.notes);
    WriteSpirvForm(test_case.spirv);
    bytes_.resize(size_ + kChecksumBytes);
    RepairChecksum(bytes_);
  }

 private:
  static constexpr size_t kFirstGuess = 2048;
  static constexpr size_t kMaxNumberBytes = 10;

  char* Reserve(size_t count) {
    if (size_ + count > bytes_.size()) bytes_.resize(2 * (size_ + count));
    return bytes_.data() + size_;
  }
  static char* Put(char* out, uint64_t value) {
    for (; value >= 0x80; value >>= 7) *out++ = static_cast<char>(value | 0x80);
    *out++ = static_cast<char>(value);
    return out;
  }
  template <typename... Values>
  void Numbers(Values... values) {
    char* const start = Reserve(kMaxNumberBytes * sizeof...(values));
    char* out = start;
    ((out = Put(out, static_cast<uint64_t>(values))), ...);
    size_ += static_cast<size_t>(out - start);
  }
  void Raw(std::string_view text) { size_ += text.copy(Reserve(text.size()), text.size()); }
  void Text(std::string_view text) {
    Numbers(text.size());
    Raw(text);
  }
  template <typename Number>
  void List(const std::vector<Number>& numbers) {
    Numbers(numbers.size());
    for (const Number number : numbers) Numbers(number);
  }
  uint32_t Stored(TypeId id) const { return stored_ids_[id].index(); }

  void WriteShader() {
    Numbers(shader_.functions.size(), shader_.stage, shader_.entry.index(), shader_.scratch_size);
    Text({reinterpret_cast<const char*>(shader_.constant_data.data()),
          shader_.constant_data.size()});
    Numbers(shader_.opaque_names.size());
    for (const std::string& name : shader_.opaque_names) Text(name);
    WriteTypes();
    Numbers(shader_.variables.size());
    for (const Variable& variable : shader_.variables) WriteVariable(variable);
    for (const Function& function : shader_.functions) {
      Text(function.name);
      Numbers(function.parameters.size());
      for (const Shape shape : function.parameters) Numbers(shape.bits, shape.components);
      Numbers(function.body.size());
      for (const ValueId id : function.body.ids()) WriteInstruction(function, id);
    }
  }

  // Only types in use are stored, so those that edits leave behind do not pile up in a corpus.
  void WriteTypes() {
    stored_ids_.resize(TypeTable::kFirstOwnId);
    stored_ids_.resize(shader_.types.own_ids().last.index());
    next_type_ = TypeId(TypeTable::kFirstOwnId);
    for (const Variable& variable : shader_.variables) WriteType(variable.type);
    for (const Function& function : shader_.functions) {
      for (const Instruction& in : function.body) {
        if (in.type && !stored_ids_[in.type]) WriteType(in.type);
      }
    }
    Numbers(TypeKind::kScalar);  // No table has scalars of its own, so this ends the list.
  }

  void WriteType(TypeId id) {
    if (stored_ids_[id]) return;
    const Type& type = shader_.types[id];
    if (type.is_struct()) {
      for (const Member& member : shader_.types.Members(id)) WriteType(member.type);
      Numbers(type.kind, type.is_block, type.length);
      for (const Member& member : shader_.types.Members(id)) {
        Text(member.name);
        Numbers(Stored(member.type), member.has_offset ? uint64_t{member.offset} + 1 : 0);
      }
      Text(shader_.types.StructName(id));
    } else if (type.is_array()) {
      WriteType(type.element);
      Numbers(type.kind, type.length, type.stride, Stored(type.element));
    } else {
      Numbers(type.kind, type.length, type.stride, type.scalar);
      if (!type.is_leaf()) Numbers(shader_.types[type.element].length, type.row_major);
    }
    stored_ids_[id] = next_type_;
    next_type_ = next_type_.next();
  }

  void WriteDecorations(const Decorations& d) {
    Numbers(d.mode, d.builtin, d.interpolation, d.component, d.qualifiers.bits(), d.access.bits(),
            d.location - kNoLocation, d.set, d.binding);
  }

  void WriteVariable(const Variable& variable) {
    Text(variable.name);
    Numbers(Stored(variable.type), variable.function.next().index());
    WriteDecorations(variable.decorations);
    Numbers(variable.members.size());
    for (const Decorations& member : variable.members) WriteDecorations(member);
    Numbers(variable.initializer.kind, variable.initializer.pointee.next().index());
    List(variable.initializer.scalars);
  }

  void WriteInstruction(const Function& function, ValueId id) {
    const Instruction& in = function[id];
    const OpInfo& info = Info(in.op);
    Numbers(in.op);
    if (info.has_result) Numbers(in.shape.bits, in.shape.components);
    for (const Attribute attribute : info.attributes) {
      if (attribute == Attribute::kLiteral) {
        for (const uint64_t literal : function.Literals(id)) Numbers(literal);
      } else {
        Numbers(attribute == Attribute::kType ? Stored(in.type) : GetAttribute(in, attribute));
      }
    }
    if (info.operand_count == kVariadic) Numbers(in.operand_count);
    unsigned position = 0;
    for (const Operand& operand : function.Operands(id)) {
      Numbers(id.index() - operand.value.index());
      if (info.op_class != OpClass::kAlu) continue;
      Numbers((operand.swizzle.packed() ^ kIdentitySwizzle) &
              LowBits(4 * in.OperandWidth(position++)));
    }
  }

  void WriteSlot(const Slot& slot) { Numbers(slot.space, slot.set, slot.index); }

  void WriteInputs(const Inputs& inputs) {
    Numbers(inputs.vectors.size());
    for (const Input& input : inputs.vectors) {
      Numbers(input.seed, input.given.size());
      for (const SlotWords& given : input.given) {
        WriteSlot(given.slot);
        List(given.words);
      }
    }
    Numbers(inputs.aliases.size());
    for (const Alias& alias : inputs.aliases) {
      WriteSlot(alias.alias);
      WriteSlot(alias.target);
    }
  }

  void WriteSpirvForm(const SpirvForm& form) {
    const bool has_module = form.HasModuleFor(shader_);
    Numbers(form.idioms, has_module);
    if (!has_module) return;
    List(form.module);
    Text(form.entry_point);
    Numbers(form.specializations.size());
    for (const Specialization& constant : form.specializations) Numbers(constant.id, constant.bits);
  }

  void WritePairs(const std::vector<KeyValue>& pairs) {
    Numbers(pairs.size());
    for (const KeyValue& pair : pairs) {
      Text(pair.key);
      Text(pair.value);
    }
  }

  const Shader& shader_;
  std::string& bytes_;
  size_t size_ = 0;  // The part of `bytes_` that is written.
  IdVector<TypeId, TypeId>& stored_ids_;
  TypeId next_type_;
};

}  // namespace

uint32_t ChecksumOf(std::string_view bytes) {
  return static_cast<uint32_t>(XXH3_64bits(bytes.data(), bytes.size()));
}

void RepairChecksum(std::string& bytes) {
  if (bytes.size() < kChecksumBytes) return;
  const size_t size = bytes.size() - kChecksumBytes;
  const uint32_t checksum = ChecksumOf({bytes.data(), size});
  std::memcpy(&bytes[size], &checksum, kChecksumBytes);
}

void Encode(const Case& test_case, std::string& bytes) {
  thread_local IdVector<TypeId, TypeId> stored_ids;
  while (stored_ids.size() < TypeTable::kFirstOwnId) stored_ids.Add(stored_ids.next_id());
  Encoder(test_case.shader, bytes, stored_ids).WriteCase(test_case);
}

}  // namespace passdiff::ir
