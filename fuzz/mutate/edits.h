// The edits to a shader. Each returns whether it found something to change. None makes a promise to
// the compiler, such as can_reorder, restrict or an alignment.
#pragma once

#include "fuzz/mutate/site.h"

namespace passdiff::fuzz::mutate {

// operand_edits.cc: an instruction stays, and reads or does something else.
bool ChangeConstant(Site& site);
bool ChangeOpcode(Site& site);
bool ChangeOperand(Site& site);
bool ChangeIndex(Site& site);
bool ChangeWriteMask(Site& site);
bool ChangeAccess(Site& site);
bool ChangePlace(Site& site);
bool ChangeBarrier(Site& site);

// statement_edits.cc: statements come, go and move.
bool InsertLoad(Site& site);
bool InsertStore(Site& site);
bool InsertCopy(Site& site);
bool InsertAtomic(Site& site);
bool InsertBarrier(Site& site);
bool InsertExit(Site& site);
bool DeleteStatement(Site& site);
bool DeleteDeadCode(Site& site);
bool DuplicateStatement(Site& site);
bool MoveStatement(Site& site);
bool WrapInIf(Site& site);
bool WrapInLoop(Site& site);

// variable_edits.cc: declarations.
bool ChangeInitializer(Site& site);
bool ChangeMode(Site& site);
bool ChangeType(Site& site);

// splice_edits.cc: a run of accesses is repeated on other variables.
bool TwinVariable(Site& site);
// Repeats a run of the donor's accesses, on variables of the same types.
bool SpliceAccesses(Site& site, const ir::Shader& donor);

}  // namespace passdiff::fuzz::mutate
