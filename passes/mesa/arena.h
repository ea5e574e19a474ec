// Mesa's heap: one block of memory at a fixed address, which is emptied between shaders.
//
// Freeing a shader then costs nothing, a jump out of a pass leaks nothing, and passes that walk
// sets of pointers do so in the same order in every process. Fresh and freed blocks are filled with
// junk and each block ends in a canary, so that most heap errors show without ASan.
#pragma once

namespace passdiff::passes::mesa::arena {

// Forgets every block. Until the first call, and always under ASan, Mesa uses libc's heap.
void Reset();

// Saves the blocks that exist, and later puts their bytes back, whatever has happened to them.
void Save();
void Restore();

// Whether some block since the last reset came from libc, as happens when the arena is full.
bool Spilled();

// Whether the blocks that were allocated since the last check have their canaries.
bool CheckNewBlocks();

}  // namespace passdiff::passes::mesa::arena
