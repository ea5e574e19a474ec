#include "fuzz/generate/tables.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "fuzz/generate/accesses.h"
#include "fuzz/generate/control.h"
#include "fuzz/generate/definedness.h"
#include "fuzz/generate/derefs.h"
#include "fuzz/generate/places.h"
#include "fuzz/generate/types.h"
#include "fuzz/generate/values.h"
#include "fuzz/generate/variables.h"

namespace passdiff::fuzz::generate {
namespace {

// How a table's entries relate. Compilers pack those with few distinct or small values.
class Pattern {
 public:
  explicit Pattern(Random& random)
      : kind_(random.OneOf({Kind::kAny, Kind::kAny, Kind::kTwoValues, Kind::kNarrow, Kind::kNarrow,
                            Kind::kFractions, Kind::kFractions})),
        range_bits_(random.OneOf({1, 2, 2, 3, 4, 4, 5, 8, 9, 16, 17})),
        base_(random.OneOf<uint64_t>({0, 0, 1, 0 - uint64_t{random.Below(9)}, 250, random.Bits(),
                                      0x7ffffffe, 0x7ffe, INT64_MAX - 1})),
        other_(random.Bits()),
        rarity_(random.OneOf({2, 2, 8})),
        denominator_(1 << random.OneOf({0, 0, 1, 2, 4, 5})) {}

  uint64_t Next(Random& random, ir::Scalar scalar) const {
    const unsigned bits = BitsOf(scalar);
    const uint64_t small = random.Bits() & ir::LowBits(range_bits_);
    if (kind_ == Kind::kAny) return RandomBits(random, scalar);
    if (kind_ == Kind::kTwoValues) return random.OneIn(rarity_) ? other_ : base_;
    if (kind_ == Kind::kNarrow || bits < 16) return base_ + small;
    const auto numerator = static_cast<int64_t>(small) + static_cast<int8_t>(base_);
    return FloatBits(static_cast<double>(numerator) / denominator_, bits);
  }

  // An entry that is just outside the pattern.
  uint64_t Outlier(Random& random, ir::Scalar scalar) const {
    const unsigned bits = BitsOf(scalar);
    if (kind_ != Kind::kFractions || bits < 16) {
      return random.OneOf(
          {base_ - 1, base_ + (uint64_t{1} << range_bits_), base_ ^ (uint64_t{1} << (bits - 1))});
    }
    return FloatBits(random.OneOf({-0.0, -0.0, 255.0, 256.0, -255.0, 1.0 / 16, 1.0 / 32, 1.0 / 3}),
                     bits);
  }

 private:
  enum class Kind : uint8_t { kAny, kTwoValues, kNarrow, kFractions };

  Kind kind_;
  unsigned range_bits_;
  uint64_t base_;
  uint64_t other_;
  uint32_t rarity_;
  int denominator_;
};

// The one way in which a table departs from constant stores, in one block, before any read.
enum class Flaw : uint8_t {
  kNone,
  kOverwritten,  // Still constant: the last store wins.
  kGap,          // Still constant: an entry stays undefined.
  kOutOfBounds,  // Still constant, in code that never runs.
  kVariableValue,
  kDynamicStore,
  kEarlyRead,
  kLateStore,
  kStoreInBranch,
};

struct Table {
  TypeId type;
  std::vector<uint64_t> scalars;
};

TypeId TableType(Scene& scene) {
  Random& random = scene.random;
  if (random.OneIn(3)) {
    const TypeId element = RandomType(scene, random.Between(2, 4));
    return random.OneIn(5) ? element : scene.types().Array(element, random.Between(1, 3));
  }
  const TypeId element =
      random.OneIn(2) ? ir::TypeTable::Vector(RandomScalar(scene)) : RandomLeaf(scene);
  // Packing into 32 or 64 bits makes lengths around the powers of two special.
  if (random.OneIn(8)) {
    const uint32_t length = random.OneOf({16, 17, 32, 33, 64, 65});
    if (scene.size() + 2 * length < scene.plan.size) return scene.types().Array(element, length);
  }
  return scene.types().Array(element, random.OneOf({2, 3, 4, 4, 4, 5, 5, 6, 8, 9}));
}

Table RandomTable(Scene& scene) {
  Random& random = scene.random;
  Table table{.type = TableType(scene)};
  const Pattern pattern(random);
  const uint32_t count = scene[table.type].scalar_count;
  const uint32_t outlier = random.OneIn(3) ? random.Below(count) : count;
  table.scalars.reserve(count);
  scene.types().ForEachLeaf(table.type, [&](TypeId leaf, uint32_t /*offset*/) {
    const ir::Scalar scalar = scene[leaf].scalar;
    for (uint32_t i = 0; i < scene[leaf].length; ++i) {
      table.scalars.push_back(table.scalars.size() == outlier ? pattern.Outlier(random, scalar)
                                                              : pattern.Next(random, scalar));
    }
  });
  return table;
}

// Equal, or different in one entry, in length, or in the shape that the same bytes have.
void MakeTwin(Scene& scene, Table& table) {
  Random& random = scene.random;
  const ir::Type type = scene[table.type];
  const uint32_t choice = random.Below(6);
  if (choice == 0) table.scalars.back() ^= 1;
  if (choice == 1) random.Pick(table.scalars) ^= 1;
  if (!type.is_array()) return;
  if (choice == 2 && type.length > 1)
    table.type = scene.types().Array(type.element, type.length - 1);
  if (choice == 3 && type.length % 2 == 0) {
    table.type = scene.types().Array(scene.types().Array(type.element, type.length / 2), 2);
  }
}

// The lanes outside the mask hold junk, which must not reach the table.
void StoreEntry(Scene& scene, const Place& leaf, std::span<const uint64_t> entry, Lanes lanes) {
  std::array<uint64_t, ir::kMaxComponents> bits{};
  for (size_t i = 0; i < entry.size(); ++i) {
    bits[i] = (lanes >> i & 1) != 0 ? entry[i] : scene.random.Bits();
  }
  StoreTo(
      scene, leaf, lanes,
      scene.builder().Const(BitsOf(scene[leaf.type].scalar), std::span(bits).first(entry.size())));
}

void FillLeaf(Scene& scene, const Place& leaf, std::span<const uint64_t> entry, bool in_parts) {
  const Lanes all = LanesOf(entry.size());
  if (in_parts && CanIndexComponents(scene, leaf) && entry.size() <= 4 && scene.random.OneIn(2)) {
    for (uint32_t i = 0; i < entry.size(); ++i) {
      StoreEntry(scene, Child(scene, leaf, i), entry.subspan(i, 1), 1);
    }
    return;
  }
  const Lanes first =
      in_parts && scene.Has(Feature::kMaskedStores) ? SomeLanes(scene.random, all) : all;
  StoreEntry(scene, leaf, entry, first);
  if (first != all) StoreEntry(scene, leaf, entry, all & ~first);
}

void StoreJunk(Scene& scene, const Place& leaf) {
  std::array<uint64_t, ir::kMaxComponents> bits{};
  for (uint64_t& component : bits) component = scene.random.Bits();
  StoreEntry(scene, leaf, std::span(bits).first(scene[leaf.type].length), kAllLanes);
}

Place AnyLeafOf(Scene& scene, unsigned root, uint32_t dynamic_percent) {
  const uint32_t usual = std::exchange(scene.plan.dynamic_indices, dynamic_percent);
  const Place leaf = DownToLeaf(scene, WholeOf(scene, root));
  scene.plan.dynamic_indices = usual;
  return leaf;
}

void Fill(Scene& scene, unsigned root, const Table& table, Flaw flaw) {
  Random& random = scene.random;
  const uint32_t flawed = random.Below(CountLeaves(scene.types(), table.type));
  const uint32_t in_parts = random.OneOf({0, 0, 30, 100});
  uint32_t position = 0;
  size_t first = 0;
  ForEachLeaf(scene, WholeOf(scene, root), [&](const Place& leaf) {
    const std::span entry = std::span(table.scalars).subspan(first, scene[leaf.type].length);
    first += entry.size();
    const Flaw here = position++ == flawed ? flaw : Flaw::kNone;
    if (here == Flaw::kGap) return;
    if (here == Flaw::kVariableValue) {
      const uint32_t usual = std::exchange(scene.plan.constant_values, 0);
      StoreTo(scene, leaf);
      scene.plan.constant_values = usual;
      return;
    }
    if (here == Flaw::kOverwritten || here == Flaw::kEarlyRead) StoreJunk(scene, leaf);
    if (here == Flaw::kEarlyRead) LoadFrom(scene, leaf);
    FillLeaf(scene, leaf, entry, random.Percent(in_parts));
    if (here == Flaw::kOutOfBounds) StoreJunk(scene, PushOutOfBounds(scene, leaf));
  });
}

void Read(Scene& scene, unsigned root) {
  LoadFrom(scene, AnyLeafOf(scene, root, scene.random.OneIn(5) ? 0 : 90));
}

void EmitOne(Scene& scene, const Table& table, Flaw flaw) {
  Random& random = scene.random;
  const TypeId type =
      !HasBools(scene.types(), table.type) && scene.Sometimes(Feature::kExplicitLayout, 30)
          ? WithLayout(scene, table.type, random.OneIn(2))
          : table.type;
  const unsigned root = AddRoot(scene, {.variable = Declare(scene, Mode::kFunction, type),
                                        .function = scene.frame().id,
                                        .type = type,
                                        .modes = Mode::kFunction,
                                        .given = scene[type].scalar_count > kMaxTrackedScalars});
  Fill(scene, root, table, flaw);
  if (flaw == Flaw::kGap) scene.roots[root].doubtful = true;
  if (flaw == Flaw::kDynamicStore) StoreJunk(scene, AnyLeafOf(scene, root, 100));
  if (flaw == Flaw::kLateStore) Read(scene, root);
  if (flaw == Flaw::kLateStore) StoreJunk(scene, AnyLeafOf(scene, root, 0));
  if (flaw == Flaw::kStoreInBranch) {
    const Branch branch(scene, Condition(scene));
    StoreJunk(scene, AnyLeafOf(scene, root, 0));
  }
  // A table that stays writable meets whatever comes next: stores, casts, calls.
  scene.roots[root].writable = random.OneIn(4);
  for (uint32_t reads = random.Between(1, 2); reads > 0; --reads) Read(scene, root);
}

}  // namespace

void EmitTable(Scene& scene) {
  Random& random = scene.random;
  Table table = RandomTable(scene);
  Flaw flaw = Flaw::kNone;
  if (random.Percent(40)) {
    flaw = static_cast<Flaw>(random.Between(1, static_cast<uint32_t>(Flaw::kStoreInBranch)));
  }
  if (scene.Sometimes(Feature::kOutOfBounds, 20)) flaw = Flaw::kOutOfBounds;
  if (flaw == Flaw::kOutOfBounds && scene.Has(Feature::kOutOfBounds)) {
    const Branch branch(scene, FalseCondition(scene), /*never_runs=*/true);
    EmitOne(scene, table, flaw);
    return;
  }
  EmitOne(scene, table, flaw == Flaw::kOutOfBounds ? Flaw::kNone : flaw);
  if (scene.size() + 3 * CountLeaves(scene.types(), table.type) > scene.plan.size ||
      random.OneIn(2))
    return;
  MakeTwin(scene, table);
  EmitOne(scene, table, random.OneIn(6) ? Flaw::kVariableValue : Flaw::kNone);
}

}  // namespace passdiff::fuzz::generate
