// How NIR's source code spells what the IR holds.
#pragma once

#include <string>

#include "ir/shader.h"

namespace passdiff::fuzz::emit {

std::string NirStage(ir::Stage stage);
std::string NirModes(ir::Modes modes);
std::string NirAccess(ir::AccessFlags access);
std::string NirBaseType(ir::Scalar scalar);
// Of an input, output or system value.
std::string NirLocation(const ir::Decorations& decorations, ir::Stage stage);
std::string NirInterpolation(ir::Interpolation interpolation);
// These two leave out `nir_op_` and `nir_intrinsic_`.
std::string NirAluName(const ir::Instruction& in);
std::string NirIntrinsicName(ir::Op op);

}  // namespace passdiff::fuzz::emit
