#include "fuzz/generate/stray_pointers.h"

#include "fuzz/generate/control.h"
#include "fuzz/generate/derefs.h"
#include "fuzz/generate/places.h"
#include "fuzz/generate/pointers.h"
#include "fuzz/generate/types.h"
#include "fuzz/generate/values.h"

namespace passdiff::fuzz::generate {
namespace {

ValueId StraySource(Scene& scene, const Place& place) {
  const unsigned bits = scene.shader->pointer_bits();
  switch (scene.random.Below(8)) {
    case 0:
    case 1:
      return scene.builder().Undef(ir::MakeShape(bits));
    case 2:
      return scene.builder().Const(bits, scene.random.OneOf({0, 16}));
    case 3:
      return Deref(scene, PushOutOfBounds(scene, place));
    default:
      return Deref(scene, place);
  }
}

// The pointer serves as an index, which is a use like no other.
void IndexWith(Scene& scene, ValueId pointer) {
  Place place = PickPointee(scene);
  if (place.depth > 0) place = Above(scene, place, place.depth - 1);
  if (!scene[place.type].is_array()) return;
  AddView(scene, scene.builder().DerefArray(Deref(scene, place), pointer));
}

}  // namespace

void EmitStrayPointer(Scene& scene) {
  Random& random = scene.random;
  const Place place = PickPointee(scene);
  const ir::Modes modes = scene.roots[place.root].modes;
  const Branch branch(scene, FalseCondition(scene), /*never_runs=*/true);
  ValueId pointer = StraySource(scene, place);
  if (random.OneIn(8)) return IndexWith(scene, pointer);
  if (random.OneIn(5)) {
    const TypeId between = random.OneIn(2) ? Struct(scene, {}) : random.Pick(scene.palette);
    pointer = scene.builder().DerefCast(pointer, modes, between);
  }
  TypeId type = random.OneOf({place.type, RandomLeaf(scene), random.Pick(scene.palette)});
  if (!HasBools(scene.types(), type) && random.OneIn(3)) {
    type = WithLayout(scene, type, random.OneIn(4));
  }
  const uint32_t stride = random.OneOf({0U, 0U, scene[type].size});
  pointer = scene.builder().DerefCast(pointer, modes, type, stride);
  if (scene.Sometimes(Feature::kPtrAsArray, 50)) {
    pointer = scene.builder().DerefPtrAsArray(pointer, ConstantIndex(scene, random.Below(3)));
  }
  AddView(scene, pointer);
}

}  // namespace passdiff::fuzz::generate
