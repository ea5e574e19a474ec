// Tracks what has been stored, so that loads can aim at defined values. The result is only a guide:
// the interpreter decides what is defined.
#pragma once

#include "fuzz/generate/scene.h"

namespace passdiff::fuzz::generate {

// The scalars that an access may touch. `lanes` applies to a leaf.
Scalars Footprint(const Scene& scene, const Place& place, Lanes lanes = kAllLanes);
// The lanes of a leaf that are defined whatever its indices are.
Lanes DefinedLanes(const Scene& scene, const Place& place);
bool IsDefined(const Scene& scene, const Place& place);
void NoteWrite(Scene& scene, const Place& place, Lanes lanes = kAllLanes);
void NoteRead(Scene& scene, const Place& place);

// Keeps what is defined on both paths.
void Meet(Definedness& into, const Definedness& other);
// The state of a point that no path reaches yet.
Definedness Unreached();

}  // namespace passdiff::fuzz::generate
