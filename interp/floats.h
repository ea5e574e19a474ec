// Floats of each width, to and from double, which holds them all exactly.
#pragma once

#include <cstdint>

#include "interp/lanes.h"

namespace passdiff::interp {

using Reals [[gnu::vector_size(8 * kLanes)]] = double;

double HalfToDouble(uint64_t half);
// Rounds to nearest even.
uint64_t DoubleToHalf(double value);

void DecodeFloats(const Wide& floats, unsigned bits, Reals& reals);
// Rounds to nearest even. Every NaN becomes the positive quiet one with no payload.
void EncodeFloats(const Reals& reals, unsigned bits, Wide& floats);

// The lanes that hold a NaN or a denormal.
LaneMask UnportableFloats(const Wide& floats, unsigned bits);

}  // namespace passdiff::interp
