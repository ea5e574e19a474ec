// Ifs, loops and the jumps out of them. Every loop counts to a small bound.
#pragma once

#include "fuzz/generate/scene.h"

namespace passdiff::fuzz::generate {

// Opens an if with an empty else-branch, and closes it when it goes out of scope.
class Branch {
 public:
  Branch(Scene& scene, ValueId condition, bool never_runs = false);
  Branch(const Branch&) = delete;
  Branch& operator=(const Branch&) = delete;
  ~Branch();

 private:
  Scene& scene_;
  Definedness before_;
  bool never_ran_;
  ValueId first_;
};

void EmitIf(Scene& scene);
void EmitLoop(Scene& scene);
// Statements that no input reaches, which may write out of bounds.
void EmitDeadBranch(Scene& scene);
void EmitEarlyReturn(Scene& scene);
void EmitHalt(Scene& scene);
void EmitDiscard(Scene& scene);

}  // namespace passdiff::fuzz::generate
