// The built-in passes. Each takes any valid shader, and returns whether it changed it.
//
// Beside each stands the question whether anything qualifies for it. After the pass the answer is
// no, which is its postcondition.
#pragma once

#include <cstdint>

#include "ir/shader.h"
#include "passes/builtin/analysis/layout.h"

namespace passdiff::passes::builtin {

bool LowerConstArraysToUniforms(ir::Shader& shader, uint32_t max_components);
bool CanLowerConstArraysToUniforms(const ir::Shader& shader, uint32_t max_components);

bool OptLargeConstants(ir::Shader& shader, LayoutRule rule, uint32_t threshold);
bool CanOptLargeConstants(const ir::Shader& shader, LayoutRule rule, uint32_t threshold);

bool SplitPerMemberStructs(ir::Shader& shader);
bool CanSplitPerMemberStructs(const ir::Shader& shader);

// For function and private variables.
bool SplitStructVars(ir::Shader& shader, ir::Modes modes);
bool CanSplitStructVars(const ir::Shader& shader, ir::Modes modes);

// For function and private variables.
bool SplitArrayVars(ir::Shader& shader, ir::Modes modes);
bool CanSplitArrayVars(const ir::Shader& shader, ir::Modes modes);

bool LowerGlobalVarsToLocal(ir::Shader& shader);
bool CanLowerGlobalVarsToLocal(const ir::Shader& shader);

// For function, private and output variables.
bool LowerVariableInitializers(ir::Shader& shader, ir::Modes modes);
bool CanLowerVariableInitializers(const ir::Shader& shader, ir::Modes modes);

bool InlineFunctions(ir::Shader& shader);
bool CanInlineFunctions(const ir::Shader& shader);

// For inputs and outputs.
bool LowerIoVarsToTemporaries(ir::Shader& shader, ir::Modes modes);
bool CanLowerIoVarsToTemporaries(const ir::Shader& shader, ir::Modes modes);

bool SplitVarCopies(ir::Shader& shader);
bool CanSplitVarCopies(const ir::Shader& shader);

bool LowerVarCopies(ir::Shader& shader);
bool CanLowerVarCopies(const ir::Shader& shader);

bool LowerVarsToSsa(ir::Shader& shader);
bool CanLowerVarsToSsa(const ir::Shader& shader);

bool LowerLocalsToRegs(ir::Shader& shader);
bool CanLowerLocalsToRegs(const ir::Shader& shader);

// For any modes but buffers and global memory, which can be reached without their variables.
bool RemoveDeadVariables(ir::Shader& shader, ir::Modes modes);
bool CanRemoveDeadVariables(const ir::Shader& shader, ir::Modes modes);

bool Dce(ir::Shader& shader);
bool CanDce(const ir::Shader& shader);

}  // namespace passdiff::passes::builtin
