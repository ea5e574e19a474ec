#include "fuzz/triage/testing/faulty.h"

#include <csignal>
#include <cstdlib>
#include <utility>

#include "ir/bits.h"
#include "passes/ir_compiler.h"
#include "passes/registry.h"

namespace passdiff::fuzz::faulty {
namespace {

using ir::Op;

Faults faults;
bool warm = false;

void Damage(ir::Function& function, ir::ValueId id) {
  ir::Instruction& in = function[id];
  if (faults.Has(Fault::kForgetsMasks) && in.op == Op::kStore) {
    in.write_mask = ir::LowBits(function[function.OperandValue(id, 1)].shape.components);
  }
  if (faults.Has(Fault::kChangesAtomics) && in.op == Op::kAtomic &&
      in.atomic_op() == ir::AtomicOp::kIAdd) {
    in.index = static_cast<uint32_t>(ir::AtomicOp::kIAnd);
  }
  if (faults.Has(Fault::kSegfaultsOnCopies) && in.op == Op::kCopy) std::raise(SIGSEGV);
  if (faults.Has(Fault::kLosesAParent) && in.op == Op::kDerefArray) function.Operands(id)[0] = id;
  for (volatile bool hangs = faults.Has(Fault::kHangsOnBarriers) && in.op == Op::kBarrier; hangs;) {
  }
}

bool Run(ir::Shader& shader) {
  if (faults.Has(Fault::kCrashesWhenWarm) && std::exchange(warm, true)) std::abort();
  for (ir::Function& function : shader.functions) {
    for (const ir::ValueId id : function.body.ids()) Damage(function, id);
  }
  return true;
}

}  // namespace

void Install(Faults given) {
  using enum passes::Feature;
  static passes::IrCompiler compiler(
      "faulty",
      {{.name = kPass, .likes = {kMaskedStores, kAtomics, kCopies}, .run = passes::RunOnIr<Run>}});
  passes::AddCompiler(compiler);
  faults = given;
  warm = false;
}

}  // namespace passdiff::fuzz::faulty
