// Statements that make a second way to reach memory. Each adds a root, which later accesses mix
// with the original.
#pragma once

#include <optional>

#include "fuzz/generate/scene.h"

namespace passdiff::fuzz::generate {

// Makes a root of the deref, and uses it at once. Only `lanes` of it exist.
void AddView(Scene& scene, ValueId pointer, Lanes lanes = kAllLanes, bool is_defined = true);

// A small, defined, writable place in memory that pointers can refer to.
Place PickPointee(Scene& scene);
// A defined place that one pointer can stand for as well as for a place of that type and modes.
std::optional<Place> PickPointeeLike(Scene& scene, TypeId type, ir::Modes modes);

void EmitCast(Scene& scene);
void EmitPointerArithmetic(Scene& scene);
void EmitEscape(Scene& scene);
void EmitPointerInitializer(Scene& scene);

}  // namespace passdiff::fuzz::generate
