// What Mesa's passes may assume. Each is the weakest that the source supports, since a stricter one
// would hide bugs. Those "in modes" apply to the pass's first parameter.
#pragma once

#include "passes/pass.h"

namespace passdiff::passes::mesa {

inline ir::Modes ModesIn(const Arguments& arguments) { return ir::Modes::FromBits(arguments[0]); }

// In initializer_preconditions.cc.
Precondition NoLocalInitializers(std::string_view source);
Precondition NoEntryPointInitializers();
Precondition NoCalleeInitializers();
Precondition NoInitializersInModes(std::string_view source);
Precondition OnlyNullInitializersInModes();
Precondition NoPerMemberInitializers();
Precondition NoOutputInitializersInModes();
Precondition NoPointeesInModes();
Precondition PointerInitializersStayValid();

// In copy_preconditions.cc.
Precondition CopiesAreSplit(std::string_view source);
Precondition LocalCopiesAreSplit(std::string_view source);
Precondition CopiesAreSplitInModes(std::string_view source);
Precondition PerMemberCopiesAreSplit();
Precondition NoWildcardOverComponents();
Precondition NoCopies();
Precondition NoEntryPointCopies(std::string_view source);

// In control_preconditions.cc.
Precondition NoContinueConstructs(std::string_view source);
Precondition NoCalls();
Precondition NoCalleeReturns();
Precondition NoCalleeRegisters();

// In variable_preconditions.cc.
Precondition NoAliasedSharedInModes();
Precondition AliasedSharedAreBlocks();
Precondition NoGenericLocals();
Precondition PrivateUsersRunOnce();
Precondition PrivatePointersAreDerefs();
Precondition NoPrivateIsToldFromLocal();
Precondition NoLocalPassedToCalls();
Precondition NoLocalPtrAsArray();
Precondition LocalsAreOnlyLoadedAndStored();
Precondition BoolsFitRegisters();
Precondition LocalBoolsHaveOneBit();
Precondition NoPointerToPerMemberBlock();
Precondition NoPerMemberBlocksInModes();
Precondition InterfaceStaysInEntryPoint();

}  // namespace passdiff::passes::mesa
