#include "interp/tracer.h"

#include <algorithm>

namespace passdiff::interp {
namespace {

TracedScalar FirstLaneOf(const Cell* cells, unsigned bits) {
  Wide wide;
  Widen(cells, bits, wide);
  return {.bits = wide[0], .defined = (AnyByte(MarksOf(cells, bits)[kUndefined]) & 1) == 0};
}

}  // namespace

void Tracer::BeginStep(ir::FunctionId function, ir::ValueId instruction) {
  trace_.truncated |= trace_.steps.size() == Trace::kMaxLength;
  if (trace_.truncated) return;
  trace_.steps.push_back({function, instruction, static_cast<uint32_t>(trace_.values.size())});
}

void Tracer::AddValues(const Cell* cells, ir::Shape shape) {
  if (trace_.truncated) return;
  trace_.steps.back().value_count = shape.components;
  for (unsigned i = 0; i < shape.components; ++i, cells += CellsPerComponent(shape.bits)) {
    trace_.values.push_back(FirstLaneOf(cells, shape.bits));
  }
}

void Tracer::AddAccess(MemoryAccess access, uint32_t region, uint32_t generation,
                       const Cell* cells) {
  trace_.truncated |= trace_.accesses.size() == Trace::kMaxLength;
  if (trace_.truncated) return;
  access.step = static_cast<uint32_t>(trace_.steps.size() - 1);
  access.value = FirstLaneOf(cells, 8 * access.bytes);
  for (uint32_t i = 0; access.in_bounds && i < access.bytes; ++i) {
    const std::pair byte(region, access.offset + i);
    if (access.is_write) {
      last_writes_[byte] = {static_cast<uint32_t>(trace_.accesses.size()), generation};
    } else if (const auto found = last_writes_.find(byte);
               found != last_writes_.end() && found->second.generation == generation) {
      access.writer = std::max(access.writer.value_or(0), found->second.access);
    }
  }
  trace_.accesses.push_back(access);
}

Trace Tracer::Finish(Outcome outcome) && {
  trace_.outcome = outcome;
  return std::move(trace_);
}

}  // namespace passdiff::interp
