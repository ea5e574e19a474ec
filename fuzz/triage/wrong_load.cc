#include "fuzz/triage/wrong_load.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "interp/trace.h"
#include "ir/text.h"
#include "ir/text/labels.h"

namespace passdiff::fuzz {
namespace {

using interp::MemoryAccess;

// A shader, and what it did.
struct Run {
  const ir::Shader& shader;
  interp::Trace trace;
  ir::ShaderLabels labels{shader};

  std::string Line(const MemoryAccess& access) const {
    const interp::Step& step = trace.steps[access.step];
    return ir::Print(shader, step.function, step.instruction);
  }
  std::string Where(const MemoryAccess& access) const {
    if (!access.in_bounds) return "out of bounds";
    return fmt::format("at byte {}{}{}", access.offset, access.variable ? " of @" : "",
                       access.variable ? labels.Of(access.variable) : "");
  }
  std::string Source(const MemoryAccess& read) const {
    return read.writer ? "written by\n    " + Line(trace.accesses[*read.writer])
                       : "its initial content";
  }
};

std::string ValueOf(const MemoryAccess& access) {
  return access.value.defined ? fmt::format("{:#x}", access.value.bits)
                              : fmt::format("{:#x} (undefined)", access.value.bits);
}

// The last write of the wrong word or, if that is not known, every write that can be observed.
std::set<uint32_t> FindWrongWrites(const Run& run, const interp::Mismatch& mismatch) {
  std::set<uint32_t> observable;
  for (auto i = static_cast<uint32_t>(run.trace.accesses.size()); i-- > 0;) {
    const MemoryAccess& access = run.trace.accesses[i];
    if (!access.is_write) continue;
    if (!access.variable) {
      observable.insert(i);
      continue;
    }
    const ir::Decorations& decorations = run.shader.variables[access.variable].decorations;
    if (ir::kTemporaryModes.Has(decorations.mode)) continue;
    observable.insert(i);
    const bool is_buffer =
        decorations.mode == ir::Mode::kBuffer || decorations.mode == ir::Mode::kGlobal;
    if (mismatch.kind == interp::Mismatch::Kind::kValue && is_buffer &&
        mismatch.slot == ir::Slot{ir::Space::kBuffer, decorations.set, decorations.binding} &&
        access.offset / 4 <= mismatch.word &&
        mismatch.word <= (access.offset + access.bytes - 1) / 4) {
      return {i};
    }
  }
  return observable;
}

// The reads that those writes depend on through values and memory, in order.
std::vector<uint32_t> FindReadsBehind(const Run& run, std::set<uint32_t> writes) {
  std::vector<uint32_t> reads;
  std::set<std::pair<ir::FunctionId, ir::ValueId>> values;
  auto end = static_cast<uint32_t>(run.trace.accesses.size());
  for (auto position = static_cast<uint32_t>(run.trace.steps.size()); position-- > 0;) {
    const interp::Step& step = run.trace.steps[position];
    const ir::Function& function = run.shader.functions[step.function];
    const ir::Op op = function[step.instruction].op;
    bool matters = values.erase({step.function, step.instruction}) != 0 || op == ir::Op::kIf ||
                   op == ir::Op::kCall;
    uint32_t begin = end;
    for (; begin > 0 && run.trace.accesses[begin - 1].step >= position; --begin) {
      matters = matters || writes.contains(begin - 1);
    }
    for (; end > begin; --end) {
      const MemoryAccess& access = run.trace.accesses[end - 1];
      if (!matters || access.is_write) continue;
      reads.push_back(end - 1);
      if (access.writer) writes.insert(*access.writer);
    }
    if (!matters) continue;
    for (const ir::Operand& operand : function.Operands(step.instruction))
      values.insert({step.function, operand.value});
  }
  std::ranges::reverse(reads);
  return reads;
}

// Each run's reads of one place, in order. Variables keep their names through a pass.
using ReadsByPlace = std::map<std::pair<std::string_view, uint32_t>, std::vector<uint32_t>>;

ReadsByPlace::key_type PlaceOf(const Run& run, const MemoryAccess& access) {
  return {access.variable ? run.labels.Of(access.variable) : "", access.offset};
}

ReadsByPlace GroupReads(const Run& run) {
  ReadsByPlace reads;
  for (uint32_t i = 0; i < run.trace.accesses.size(); ++i) {
    if (!run.trace.accesses[i].is_write) reads[PlaceOf(run, run.trace.accesses[i])].push_back(i);
  }
  return reads;
}

std::string DescribeRead(const Run& run, const MemoryAccess& read) {
  return fmt::format("    {}\nshould read {} {}, {}\n", run.Line(read), ValueOf(read),
                     run.Where(read), run.Source(read));
}

}  // namespace

std::string DescribeWrongLoad(const ir::Shader& before, const ir::Shader& after,
                              const ir::Inputs& inputs, const interp::Mismatch& mismatch,
                              const interp::Options& options) {
  const Run right = {before, interp::TraceReference(before, inputs, mismatch.input, options)};
  const Run wrong = {after, interp::TraceConcrete(before, after, inputs, mismatch.input, options)};
  ReadsByPlace right_reads = GroupReads(right);
  ReadsByPlace wrong_reads = GroupReads(wrong);
  const std::set<uint32_t> writes = FindWrongWrites(right, mismatch);

  const MemoryAccess* gone = nullptr;
  for (const uint32_t index : FindReadsBehind(right, writes)) {
    const MemoryAccess& read = right.trace.accesses[index];
    if (!read.value.defined) continue;
    const std::vector<uint32_t>& ours = right_reads[PlaceOf(right, read)];
    const std::vector<uint32_t>& theirs = wrong_reads[PlaceOf(right, read)];
    if (ours.size() != theirs.size()) {
      // Of several that are gone, the last that read the expected word is the likeliest.
      const auto is_expected = [&](const MemoryAccess& access) {
        return static_cast<uint32_t>(access.value.bits) == mismatch.expected;
      };
      if (gone == nullptr || is_expected(read) || !is_expected(*gone)) gone = &read;
      continue;
    }
    const MemoryAccess& other =
        wrong.trace.accesses[theirs[std::ranges::lower_bound(ours, index) - ours.begin()]];
    if (other.value.bits == read.value.bits) continue;
    return DescribeRead(right, read) +
           fmt::format("After the pass it reads {}, {}\n", ValueOf(other), wrong.Source(other));
  }
  if (gone != nullptr)
    return DescribeRead(right, *gone) + "The pass has removed or replaced a read of that place.\n";
  if (writes.empty()) return "";
  const MemoryAccess& write = right.trace.accesses[*writes.rbegin()];
  return fmt::format(
      "No load reads a wrong value. The last write is\n    {}\nwhich should leave {} {}.\n",
      right.Line(write), ValueOf(write), right.Where(write));
}

}  // namespace passdiff::fuzz
