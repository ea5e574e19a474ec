#include "fuzz/generate/observe.h"

#include <bit>

#include "fuzz/generate/derefs.h"
#include "fuzz/generate/values.h"

namespace passdiff::fuzz::generate {
namespace {

constexpr ir::Shape kResultShape = ir::MakeShape(32, 4);

// A sum, because equal wrong values would cancel out under exclusive or.
class Sum {
 public:
  explicit Sum(Scene& scene) : builder_(scene.builder()) {}

  void Add(const Value& value) {
    for (Lanes rest = value.lanes; rest != 0;) {
      const Lanes chunk = rest;
      ir::Operand four(value.id);
      // Each term starts in another word, so that two exchanged vectors change the sum.
      for (unsigned i = 0; i < 4; ++i) {
        four.swizzle.Set((i + terms_) % 4, std::countr_zero(rest != 0 ? rest : chunk));
        rest &= rest - 1;
      }
      AddWidened(four, value.shape.bits);
    }
  }

  ValueId Finish() {
    if (wide_.value) {
      AddTo(total_, builder_.Alu(Op::kUnpack64Low, kResultShape, {wide_}));
      AddTo(total_, builder_.Alu(Op::kUnpack64High, kResultShape, {wide_}));
    }
    const bool is_whole = !total_.value || (builder_[total_.value].shape == kResultShape &&
                                            (total_.swizzle.packed() & 0xffff) == 0x3210);
    return is_whole ? total_.value : builder_.Alu(Op::kMov, kResultShape, {total_});
  }

 private:
  void AddWidened(const ir::Operand& four, unsigned bits) {
    ++terms_;
    if (bits >= 32) {
      AddTo(bits == 64 ? wide_ : total_, four);
    } else {
      AddTo(total_, builder_.Alu(bits == 1 ? Op::kB2I : Op::kU2U, kResultShape, {four}));
    }
  }

  void AddTo(ir::Operand& sum, const ir::Operand& term) {
    const ir::Shape shape = ir::MakeShape(builder_[term.value].shape.bits, 4);
    sum = sum.value ? builder_.Alu(Op::kIAdd, shape, {sum, term}) : term;
  }

  ir::Builder builder_;
  ir::Operand total_;
  ir::Operand wide_;  // The 64-bit terms.
  unsigned terms_ = 0;
};

void StoreResult(Scene& scene, ValueId words) {
  Interface& interface = scene.interface;
  const uint32_t position = interface.next_result++;
  const ValueId block = DerefVariable(scene, interface.results, /*reuse=*/true);
  const ValueId array = DerefBelow(scene, block, {}, /*reuse=*/true);
  const ValueId slot =
      DerefBelow(scene, array, {.low = position % interface.result_count}, /*reuse=*/true);
  ir::Builder builder = scene.builder();
  // A store that may run again, or that shares its slot, must not wipe out what is there.
  if (scene.repeats > 1 || scene.call_depth > 0 || position >= interface.result_count) {
    words = builder.Alu(Op::kIAdd, {builder.Load(slot), words});
  }
  builder.Store(slot, words);
}

Value WithShape(Scene& scene, ValueId id, Lanes lanes) {
  const ir::Shape shape = scene.function()[id].shape;
  return {id, shape, lanes & LanesOf(shape.components)};
}

}  // namespace

void Observe(Scene& scene, ValueId id, Lanes lanes) {
  const Value value = WithShape(scene, id, lanes);
  if (value.lanes != 0) scene.frame().unobserved.push_back(value);
}

void ObserveAlone(Scene& scene, ValueId id, Lanes lanes) {
  Sum sum(scene);
  sum.Add(WithShape(scene, id, lanes));
  if (const ValueId words = sum.Finish()) StoreResult(scene, words);
}

ValueId FoldUnobserved(Scene& scene, ValueId first) {
  Sum sum(scene);
  std::erase_if(scene.frame().unobserved, [&](const Value& value) {
    if (value.id < first) return false;
    sum.Add(value);
    return true;
  });
  return sum.Finish();
}

void FlushUnobserved(Scene& scene, ValueId first) {
  if (const ValueId words = FoldUnobserved(scene, first)) StoreResult(scene, words);
}

}  // namespace passdiff::fuzz::generate
