#include <fmt/core.h>

#include <cstring>
#include <utility>
#include <vector>

#include "ir/attribute.h"
#include "ir/binary.h"
#include "ir/binary_format.h"
#include "ir/input_error.h"
#include "ir/limits.h"
#include "ir/verify.h"

namespace passdiff::ir {
namespace {

[[noreturn]] void Damaged(std::string_view cause) {
  throw InputError(fmt::format("damaged binary case: {}", cause));
}

// Checks what it takes to build the case safely. The verifier checks the rest.
class Decoder {
 public:
  Decoder(std::string_view bytes, Case& test_case, std::vector<TypeId>& own_types)
      : next_(bytes.data()),
        end_(bytes.data() + bytes.size()),
        case_(test_case),
        shader_(test_case.shader),
        own_types_(own_types) {}

  void ReadVersion() {
    const uint64_t version = Number();
    if (version == kBinaryVersion) return;
    throw InputError(
        fmt::format("the binary case has version {}, and this passdiff reads version {}", version,
                    kBinaryVersion));
  }

  void ReadCase() {
    ReadShader();
    case_.pipeline.resize(Count(kMaxPipelineLength));
    for (PassCall& call : case_.pipeline) {
      call.name = Text();
      ReadPairs(call.arguments);
    }
    ReadInputs(case_.inputs);
    ReadPairs(case_.notes);
    ReadSpirvForm(case_.spirv);
    if (Left() != kChecksumBytes) Damaged("its length is wrong");
  }

 private:
  size_t Left() const { return static_cast<size_t>(end_ - next_); }

  uint64_t Number() {
    if (next_ != end_ && static_cast<uint8_t>(*next_) < 0x80) return static_cast<uint8_t>(*next_++);
    return LongNumber();
  }
  uint64_t LongNumber() {
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64 && next_ != end_; shift += 7) {
      const auto byte = static_cast<uint8_t>(*next_++);
      value |= uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80) return value;
    }
    Damaged("it ends inside a number");
  }
  uint32_t AtMost(uint64_t limit, uint64_t least = 0) {
    const uint64_t value = Number();
    if (value > limit || value < least) Damaged("a number is out of range");
    return static_cast<uint32_t>(value);
  }
  uint32_t Word() { return AtMost(UINT32_MAX); }
  template <typename T>
  T Byte() {
    return static_cast<T>(AtMost(UINT8_MAX));
  }
  // Each item of a list takes a byte at least, so a short file cannot ask for much memory.
  uint32_t Count(uint32_t limit = kMaxInstructions) {
    const uint32_t count = AtMost(limit);
    if (count > Left()) Damaged("it ends inside a list");
    return count;
  }
  std::string_view Text() {
    const uint32_t size = Count(UINT32_MAX);
    return {std::exchange(next_, next_ + size), size};
  }
  Shape ReadShape() { return {Byte<uint8_t>(), static_cast<uint8_t>(AtMost(kMaxComponents))}; }
  TypeId ReadTypeId() {
    const uint32_t index = AtMost(TypeTable::kFirstOwnId + own_types_.size() - 1);
    return index < TypeTable::kFirstOwnId ? TypeId(index)
                                          : own_types_[index - TypeTable::kFirstOwnId];
  }

  void ReadShader() {
    shader_.Reset(Count());
    shader_.stage = Byte<Stage>();
    shader_.entry = FunctionId(Word());
    shader_.scratch_size = Word();
    const std::string_view data = Text();
    shader_.constant_data.assign(data.begin(), data.end());
    shader_.opaque_names.resize(Count());
    for (std::string& name : shader_.opaque_names) name = Text();
    own_types_.clear();
    for (auto kind = Byte<TypeKind>(); kind != TypeKind::kScalar; kind = Byte<TypeKind>()) {
      if (own_types_.size() == kMaxTypes) Damaged("it has too many types");
      own_types_.push_back(kind == TypeKind::kStruct ? ReadStruct() : ReadSequence(kind));
    }
    shader_.variables.resize(Count());
    for (Variable& variable : shader_.variables) ReadVariable(variable);
    uint32_t allowed = kMaxInstructions;
    for (Function& function : shader_.functions) {
      function.name = Text();
      function.parameters.resize(Count());
      for (Shape& shape : function.parameters) shape = ReadShape();
      function.body.resize(Count(allowed));
      allowed -= static_cast<uint32_t>(function.body.size());
      for (const ValueId id : function.body.ids()) ReadInstruction(function, id);
    }
  }

  TypeId ReadStruct() {
    const bool is_block = AtMost(1) != 0;
    std::vector<Member> members(Count());
    for (Member& member : members) {
      member.name = Text();
      member.type = ReadTypeId();
      const uint32_t offset = Word();
      member.has_offset = offset != 0;
      member.offset = member.has_offset ? offset - 1 : 0;
    }
    return shader_.types.Struct(std::string(Text()), std::move(members), is_block);
  }

  TypeId ReadSequence(TypeKind kind) {
    if (kind > TypeKind::kStruct) Damaged("unknown kind of type");
    const uint32_t length = kind == TypeKind::kArray ? Word() : AtMost(kMaxComponents, 1);
    const uint32_t stride = Word();
    if (kind == TypeKind::kArray) return shader_.types.Array(ReadTypeId(), length, stride);
    const auto scalar = static_cast<Scalar>(AtMost(kScalarCount - 1));
    if (kind == TypeKind::kVector) return shader_.types.StridedVector(scalar, length, stride);
    const uint32_t rows = AtMost(kMaxComponents, 1);
    return shader_.types.Matrix(scalar, length, rows, stride, AtMost(1) != 0);
  }

  Decorations ReadDecorations() {
    return {.mode = Byte<Mode>(),
            .builtin = Byte<Builtin>(),
            .interpolation = Byte<Interpolation>(),
            .component = Byte<uint8_t>(),
            .qualifiers = Qualifiers::FromBits(AtMost(UINT16_MAX)),
            .access = AccessFlags::FromBits(AtMost(UINT16_MAX)),
            .location = static_cast<int32_t>(AtMost(INT32_MAX)) + kNoLocation,
            .set = Word(),
            .binding = Word()};
  }

  void ReadVariable(Variable& variable) {
    variable.name = Text();
    variable.type = ReadTypeId();
    variable.function = FunctionId(Word()).previous();
    variable.decorations = ReadDecorations();
    variable.members.resize(Count());
    for (Decorations& member : variable.members) member = ReadDecorations();
    variable.initializer.kind = Byte<Initializer::Kind>();
    variable.initializer.pointee = VariableId(Word()).previous();
    variable.initializer.scalars.resize(Count(kMaxTypeBytes));
    for (uint64_t& scalar : variable.initializer.scalars) scalar = Number();
  }

  void ReadInstruction(Function& function, ValueId id) {
    Instruction& in = function[id];
    const uint64_t opcode = Number();
    if (opcode >= kOpCount) {
      throw InputError(fmt::format("the binary case has opcode {}, of a newer passdiff", opcode));
    }
    in.op = static_cast<Op>(opcode);
    const OpInfo& info = Info(in.op);
    if (info.has_result) in.shape = ReadShape();
    for (const Attribute attribute : info.attributes) {
      if (attribute == Attribute::kLiteral) {
        in.index = static_cast<uint32_t>(function.literals.size());
        for (unsigned i = 0; i < in.shape.components; ++i) function.literals.push_back(Number());
      } else {
        SetAttribute(in, attribute, attribute == Attribute::kType ? ReadTypeId().index() : Word());
      }
    }
    in.first_operand = static_cast<uint32_t>(function.operands.size());
    in.operand_count = info.operand_count == kVariadic ? Count() : info.operand_count;
    for (uint32_t i = 0; i < in.operand_count; ++i) {
      Operand& operand = function.operands.emplace_back(ValueId(id.index() - Word()));
      if (info.op_class != OpClass::kAlu) continue;
      unsigned entry = 0;
      for (uint64_t difference = Number(); difference != 0; difference >>= 4, ++entry) {
        operand.swizzle.Set(entry, entry ^ (difference & 15));
      }
    }
  }

  Slot ReadSlot() { return {.space = Byte<Space>(), .set = Word(), .index = Word()}; }

  void ReadInputs(Inputs& inputs) {
    inputs.vectors.resize(Count(kMaxInputs));
    for (Input& input : inputs.vectors) {
      input.seed = Number();
      input.given.resize(Count());
      for (SlotWords& given : input.given) {
        given.slot = ReadSlot();
        given.words.resize(Count(kMaxTypeBytes));
        for (uint32_t& word : given.words) word = Word();
      }
    }
    inputs.aliases.resize(Count());
    for (Alias& alias : inputs.aliases) alias = {.alias = ReadSlot(), .target = ReadSlot()};
  }

  void ReadSpirvForm(SpirvForm& form) {
    form = {.idioms = Word()};
    if (AtMost(1) == 0) return;
    form.module.resize(Count(UINT32_MAX));
    for (uint32_t& word : form.module) word = Word();
    form.entry_point = Text();
    form.specializations.resize(Count(UINT32_MAX));
    for (Specialization& constant : form.specializations) constant = {Word(), Number()};
  }

  void ReadPairs(std::vector<KeyValue>& pairs) {
    pairs.resize(Count());
    for (KeyValue& pair : pairs) {
      pair.key = Text();
      pair.value = Text();
    }
  }

  const char* next_;
  const char* end_;
  Case& case_;
  Shader& shader_;
  std::vector<TypeId>& own_types_;  // By their place in the file.
};

bool HasRightChecksum(std::string_view bytes) {
  const size_t size = bytes.size() - kChecksumBytes;
  const uint32_t checksum = ChecksumOf(bytes.substr(0, size));
  return std::memcmp(&bytes[size], &checksum, kChecksumBytes) == 0;
}

}  // namespace

bool IsEncodedCase(std::string_view bytes) { return bytes.starts_with(kBinaryMagic); }

void Decode(std::string_view bytes, Case& test_case) {
  if (!IsEncodedCase(bytes)) throw InputError("not a binary case");
  thread_local std::vector<TypeId> own_types;
  Decoder decoder(bytes.substr(kBinaryMagic.size()), test_case, own_types);
  decoder.ReadVersion();
  if (!HasRightChecksum(bytes)) Damaged("its checksum is wrong");
  decoder.ReadCase();
  if (const std::optional<Violation> violation = Verify(test_case)) {
    throw InputError("invalid binary case: " + Describe(test_case.shader, *violation));
  }
  if (!test_case.spirv.module.empty()) test_case.spirv.fingerprint = Fingerprint(test_case.shader);
}

}  // namespace passdiff::ir
