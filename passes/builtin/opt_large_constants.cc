// Moves each constant local above the threshold into the shader's constant data.
//
//   local f32[3] t                          constant data: 1.0, 2.0, 4.0
//   store t[0], 1.0
//   store t[1], 2.0               =>
//   store t[2], 4.0
//   x = load t[i]                           x = load_constant i * 4, base 0, range 12
//
// An array of scalars whose values fit in 64 bits together becomes an immediate, whatever its size:
//
//   local u32[3] t = {1, 2, 3}    =>
//   x = load t[i]                           x = (0b111001 >> i * 2) & 3
#include <algorithm>
#include <bit>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "ir/bits.h"
#include "ir/deref.h"
#include "ir/edit.h"
#include "passes/builtin/analysis/constant_tables.h"
#include "passes/builtin/edit/copies.h"
#include "passes/builtin/edit/rewrite.h"
#include "passes/builtin/passes.h"

namespace passdiff::passes::builtin {
namespace {

// Where a table's values go.
struct Home {
  unsigned packed_width = 0;  // The bits of an element in `packed`; 0 for constant data.
  uint64_t packed = 0;
  uint32_t base = 0;
  uint32_t range = 0;
};

std::optional<Home> TryToPack(const Shader& shader, const Usage& usage,
                              const ConstantTable& table) {
  const ir::Type& type = shader.types[shader.variables[table.variable].type];
  if (!type.is_array() || type.length > 64 ||
      shader.types[type.element].kind != ir::TypeKind::kScalar) {
    return std::nullopt;
  }
  const std::vector<uint64_t> values = ContentsOf(shader, usage, table);
  Home home{.packed_width = static_cast<unsigned>(std::bit_width(std::ranges::max(values) | 1))};
  if (home.packed_width * type.length > 64) return std::nullopt;
  for (size_t i = 0; i < values.size(); ++i) home.packed |= values[i] << (i * home.packed_width);
  return home;
}

class ConstantMover {
 public:
  ConstantMover(const Shader& shader, LayoutRule rule, uint32_t threshold)
      : usage_(shader), layout_(shader.types, rule), homes_(shader.variables.size()) {
    uint64_t data_size = shader.constant_data.size();
    for (ConstantTable& table : FindConstantTables(shader, usage_)) {
      if (usage_[table.variable].has_huge_copy) continue;
      homes_[table.variable] = TryToPack(shader, usage_, table);
      if (!homes_[table.variable]) {
        const TypeId type = shader.variables[table.variable].type;
        const uint64_t size = layout_.Size(type);
        const uint64_t end = ir::AlignUp(data_size, layout_.Alignment(type)) + size;
        if (size <= threshold || end > ir::kMaxTypeBytes) continue;
        data_size = end;
        homes_[table.variable] = {.range = static_cast<uint32_t>(size)};
      }
      tables_.push_back(std::move(table));
    }
  }

  bool HasWork() const { return !tables_.empty(); }

  void Run(Shader& shader) {
    IdVector<VariableId, bool> erase(shader.variables.size());
    for (const ConstantTable& table : tables_) {
      if (homes_[table.variable]->packed_width == 0) AppendData(shader, table);
      erase[table.variable] = true;
    }
    for (const FunctionId function : shader.functions.ids()) {
      Rewriter rewriter(shader, function);
      Sweep(rewriter, function,
            [&](ValueId id) { return MoveAccess(rewriter, usage_.places(function), id); });
    }
    ir::EraseVariables(shader, erase);
  }

 private:
  void AppendData(Shader& shader, const ConstantTable& table) {
    const TypeId type = shader.variables[table.variable].type;
    Home& home = *homes_[table.variable];
    std::vector<uint8_t> bytes(home.range);
    const std::vector<uint64_t> scalars = ContentsOf(shader, usage_, table);
    const uint64_t* next_scalar = scalars.data();
    Write(shader.types, type, next_scalar, bytes.data());

    const uint32_t alignment = layout_.Alignment(type);
    const auto [entry, is_new] = bases_.try_emplace(std::move(bytes));
    if (is_new || entry->second % alignment != 0) {
      std::vector<uint8_t>& data = shader.constant_data;
      entry->second = ir::AlignUp(data.size(), alignment);
      data.resize(entry->second);
      data.insert(data.end(), entry->first.begin(), entry->first.end());
    }
    home.base = entry->second;
  }

  void Write(const ir::TypeTable& types, TypeId id, const uint64_t*& next_scalar,
             uint8_t* to) const {
    const ir::Type& type = types[id];
    if (type.kind != ir::TypeKind::kScalar) {
      for (uint32_t i = 0; i < type.length && type.scalar_count != 0; ++i) {
        Write(types, types.Child(id, i), next_scalar, to + layout_.ChildOffset(id, i));
      }
      return;
    }
    uint64_t value = *next_scalar++;
    if (type.scalar == ir::Scalar::kBool && value != 0) value = UINT32_MAX;
    for (unsigned i = 0; i < BytesOf(type.scalar); ++i) to[i] = value >> (8 * i);
  }

  bool MoveAccess(Rewriter& rewriter, const Places& places, ValueId id) {
    const Function& old = rewriter.old();
    const Op op = old[id].op;
    if (op != Op::kLoad && op != Op::kStore && op != Op::kCopy) return false;
    const ValueId deref = old.OperandValue(id, op == Op::kCopy ? 1 : 0);
    const VariableId variable = places[deref].variable;
    if (!variable || !homes_[variable]) return false;

    const Home& home = *homes_[variable];
    const auto read = [&](ValueId source) {
      return home.packed_width != 0 ? Unpack(rewriter, home, source) : Load(rewriter, home, source);
    };
    if (op == Op::kLoad) rewriter.Replace(id, read(rewriter.Map(deref)));
    if (op == Op::kCopy) {
      UnrollCopy(rewriter, places, id, [&](ValueId destination, ValueId source) {
        rewriter.Store(destination, read(source), UINT16_MAX, old[id].access);
      });
    }
    return true;
  }

  ValueId Load(Builder& builder, const Home& home, ValueId deref) {
    ir::PathOf(builder.function(), deref, path_);
    Offset offset;
    for (size_t i = 1; i < path_.size(); ++i) {
      const TypeId whole = builder[path_[i - 1]].type;
      if (builder[path_[i]].op == Op::kDerefStruct) {
        offset.constant += layout_.ChildOffset(whole, builder[path_[i]].index);
      } else {
        offset.AddIndex(builder, path_[i], layout_.ChildOffset(whole, 1));
      }
    }
    const ir::Type& type = builder.shader().types[builder[deref].type];
    const unsigned bytes = BytesOf(type.scalar);
    const ValueId value = builder.Add({.op = Op::kLoadConstant,
                                       .shape = ir::MakeShape(8 * bytes, type.length),
                                       .base = home.base,
                                       .range = home.range,
                                       .align_mul = bytes},
                                      {offset.Build(builder)});
    return type.scalar == ir::Scalar::kBool ? builder.Convert(Op::kB2B, 1, value) : value;
  }

  static ValueId Unpack(Builder& builder, const Home& home, ValueId element) {
    const ir::TypeTable& types = builder.shader().types;
    const uint32_t length = types[builder[builder.function().OperandValue(element, 0)].type].length;
    const unsigned word_bits = length * home.packed_width <= 32 ? 32 : 64;
    Offset offset;
    offset.AddIndex(builder, element, home.packed_width);
    ValueId value =
        builder.Alu(Op::kUShr, {builder.Const(word_bits, home.packed), offset.Build(builder)});
    value =
        builder.Alu(Op::kIAnd, {value, builder.Const(word_bits, ir::LowBits(home.packed_width))});
    const unsigned bits = types[builder[element].type].shape().bits;
    if (bits == 1) return builder.Alu(Op::kINe, {value, builder.Const(word_bits, 0)});
    return bits == word_bits ? value : builder.Convert(Op::kU2U, bits, value);
  }

  const Usage usage_;
  const Layout layout_;
  std::vector<ConstantTable> tables_;
  IdVector<VariableId, std::optional<Home>> homes_;
  std::map<std::vector<uint8_t>, uint32_t> bases_;  // Of the tables appended so far.
  std::vector<ValueId> path_;
};

}  // namespace

bool CanOptLargeConstants(const Shader& shader, LayoutRule rule, uint32_t threshold) {
  return ConstantMover(shader, rule, threshold).HasWork();
}

bool OptLargeConstants(Shader& shader, LayoutRule rule, uint32_t threshold) {
  ConstantMover mover(shader, rule, threshold);
  if (!mover.HasWork()) return false;
  mover.Run(shader);
  return true;
}

}  // namespace passdiff::passes::builtin
