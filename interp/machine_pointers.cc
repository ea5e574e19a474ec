// The instructions that make pointers, and the addresses of lowered accesses.
#include <algorithm>

#include "interp/machine.h"
#include "ir/deref.h"

namespace passdiff::interp {

using ir::Op;

void Machine::Deref(const ir::Instruction& in, const Decoded& self) {
  Pointer& result = pointers_[self.link];
  result.count = 0;
  if (in.op == Op::kDerefVar) {
    result.Add(objects_.Whole(in.index, in.type), active_);
  } else if (in.op == Op::kDerefCast) {
    CastValue(in, result);
  } else if (in.op == Op::kDerefStruct || in.op == Op::kDerefWildcard) {
    // A wildcard points to the first element, and the copy steps through the rest.
    ForEachPlace(in, 0, [&](const Place& parent, LaneMask lanes) {
      Place& place = result.Add(parent, lanes);
      if (in.op == Op::kDerefStruct) {
        StepToMember(place, in.index, objects_[place.object], types());
      } else {
        StepToElement(place, 0, types());
      }
    });
  } else {
    Index(in, result);
  }
  if (self.is_read) {
    Escape(result, self);
  } else if (tracer_ != nullptr) {
    Undefined(in.shape, 0, &cells_[self.cell], kAllLanes);
  }
}

void Machine::Index(const ir::Instruction& in, Pointer& result) {
  ForEachPlace(in, 0, [&](const Place& parent, LaneMask lanes) {
    const LaneMask undefined = ForEachValue(in, 1, lanes, [&](uint64_t index, LaneMask agreeing) {
      Place& place = result.Add(parent, agreeing);
      if (in.op == Op::kDerefArray) {
        StepToElement(place, index, types());
      } else {
        StepAlong(place, ir::SignExtend(index, DecodedOperand(in, 1).shape.bits),
                  ir::PointerStride(*shader_, *frame_->function, OperandOf(in, 0).value), types());
      }
    });
    if (undefined == 0) return;
    Place& place = result.Add(parent, undefined);
    place.Break(Fault::kUndefined);
    place.type = in.type;
  });
}

void Machine::CastValue(const ir::Instruction& in, Pointer& result) {
  const auto add = [&](Place place, LaneMask lanes) {
    if (lanes == 0) return;
    Cast(place, in, is_reference_, objects_[place.object], types());
    result.Add(place, lanes);
  };
  const Decoded& source = DecodedOperand(in, 0);
  if (ir::IsDeref(Definition(in, 0).op)) {
    for (const Place& place : pointers_[source.link]) add(place, place.lanes & active_);
    return;
  }
  // Each cell must hold the same handle, whole.
  const Cell* cells = CellsOf(in, 0);
  LaneMask intact = Definition(in, 0).op == Op::kConst ? 0 : active_;
  for (unsigned i = 0; i < source.cell_count(); ++i) {
    intact &= Where(cells[i].bits == cells[0].bits);
    if (is_reference_) intact &= ~AnyByte(~cells[i].marks[kPointer]);
  }
  add(objects_.Nowhere(), active_ & ~intact);
  while (intact != 0) {
    const uint32_t handle = cells[0].bits[FirstLane(intact)];
    const LaneMask agreeing = intact & Where(cells[0].bits == handle);
    add(objects_.Resolve(handle, is_reference_), agreeing);
    intact &= ~agreeing;
  }
}

void Machine::Escape(const Pointer& pointer, const Decoded& self) {
  pending_steps_ += kFuelPerHandle;
  for (const Place& place : pointer) {
    const Cell handle = objects_.HandleOf(place);
    for (unsigned i = 0; i < self.cell_count(); ++i)
      Blend(cells_[self.cell + i], handle, place.lanes);
  }
}

// The buffers of an array lie one after another in their binding.
void Machine::ResourceIndex(const ir::Instruction& in, const Decoded& self) {
  const uint32_t binding = group_->bindings.Find(DescriptorSlot(in));
  const uint32_t step = group_->bindings.all()[binding].descriptor_step;
  Pointer pointer;
  const LaneMask undefined = ForEachValue(in, 0, active_, [&](uint64_t element, LaneMask lanes) {
    Place place = objects_.Whole(objects_.OfBinding(binding));
    if (element != 0 && (step == 0 || element >= (uint64_t{place.end} + step - 1) / step)) {
      place.Break(Fault::kOutOfBounds);
    } else {
      place.offset = static_cast<uint32_t>(element * step);
    }
    pointer.Add(place, lanes);
  });
  if (undefined != 0) pointer.Add(objects_.Nowhere(), undefined);
  Escape(pointer, self);
}

void Machine::QueryPointer(const ir::Instruction& in, Cell* result) {
  Undefined(in.shape, 0, result, kAllLanes);
  ForEachPlace(in, 0, [&](const Place& place, LaneMask lanes) {
    if (place.fault != Fault::kNone) return;
    const Object& object = objects_[place.object];
    const uint32_t answer = in.op == Op::kModeIs ? static_cast<uint32_t>(in.modes.Has(object.mode))
                                                 : (object.size - place.offset) /
                                                       std::max(types()[place.type].step, 1U);
    Blend(result[0], {Splat(answer), Marks{}}, lanes);
    if (in.shape.bits == 64) Blend(result[1], Cell{}, lanes);
  });
}

void Machine::AddressRegister(const ir::Instruction& in, Pointer& result) {
  const Place whole =
      objects_.Whole(objects_.OfRegister(DecodedOperand(in, 0).link), Definition(in, 0).type);
  const auto add = [&](uint64_t index, LaneMask lanes) {
    Place place = whole;
    const uint32_t element = in.base + static_cast<uint32_t>(index);
    if (types()[whole.type].is_array()) {
      StepToElement(place, element, types());
    } else if (element != 0) {
      place.Break(Fault::kOutOfBounds);
    }
    result.Add(place, lanes);
  };
  if (in.op == Op::kLoadReg || in.op == Op::kStoreReg) {
    add(0, active_);
  } else if (const LaneMask undefined = ForEachValue(in, in.operand_count - 1, active_, add)) {
    result.Add(objects_.Nowhere(), undefined);
  }
}

void Machine::AddressBytes(const ir::Instruction& in, Pointer& result) {
  const bool is_constant = in.op == Op::kLoadConstant;
  Place whole = objects_.Whole(is_constant ? objects_.constant_data() : objects_.scratch());
  if (is_constant) {
    whole.end = static_cast<uint32_t>(std::min<uint64_t>(whole.end, uint64_t{in.base} + in.range));
  }
  const LaneMask undefined = ForEachValue(in, 0, active_, [&](uint64_t offset, LaneMask lanes) {
    Place place = whole;
    if (offset >= whole.end || in.base + offset >= whole.end) place.Break(Fault::kOutOfBounds);
    place.offset = in.base + static_cast<uint32_t>(offset);
    if (in.align_mul != 0 && place.offset % in.align_mul != in.align_offset) {
      place.Break(Fault::kMisaligned);
    }
    result.Add(place, lanes);
  });
  if (undefined != 0) result.Add(objects_.Nowhere(), undefined);
}

}  // namespace passdiff::interp
