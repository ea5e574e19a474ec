// Tests the types, the control-flow graph, and the edits that build on them.
#include "ir/edit.h"

#include <gtest/gtest.h>

#include <string>

#include "ir/cfg.h"
#include "ir/rewriter.h"
#include "ir/text.h"

namespace passdiff::ir {
namespace {

Shader ShaderOf(const std::string& text) { return Parse("sir 1\n" + text, "test").shader; }

TEST(Types, AreInternedAndLaidOut) {
  TypeTable types;
  const TypeId matrix = types.Matrix(Scalar::kF32, 2, 3, 16, /*row_major=*/true);
  const TypeId pair = types.Struct("S", {{"a", TypeTable::Vector(Scalar::kU8)}, {"m", matrix}});
  EXPECT_EQ(types.Array(pair, 2), types.Array(pair, 2));
  EXPECT_EQ(types.ChildOffset(pair, 1), 4);
  EXPECT_EQ(types.ChildOffset(matrix, 1), 4);
  EXPECT_EQ(types[pair].size, 44);
  EXPECT_EQ(types[pair].scalar_count, 7);
  const TypeId bare = types.Bare(pair);
  EXPECT_NE(bare, pair);
  EXPECT_EQ(types[bare].bare_hash, types[pair].bare_hash);
  TypeTable other;
  const TypeId imported = other.Import(types, pair);
  EXPECT_EQ(other[imported].hash, types[pair].hash);
}

TEST(Cfg, ABranchDominatesTheJoinIfTheOtherLeaves) {
  const Shader shader = ShaderOf("function f() { if true { return } else { }; loop { } }");
  const Cfg cfg(shader.functions[shader.entry]);
  ASSERT_EQ(cfg.blocks().size(), 6);
  EXPECT_TRUE(cfg.Dominates(BlockId(2), BlockId(3)));
  EXPECT_FALSE(cfg.Dominates(BlockId(1), BlockId(3)));
  EXPECT_EQ(cfg.Predecessors(BlockId(4)).size(), 2);
  EXPECT_FALSE(cfg[BlockId(5)].reachable);
}

TEST(Rewriter, GivesANewEdgeAnUndefinedSource) {
  Shader shader = ShaderOf("function f() { %t = const true; if %t { return }; phi else: %t }");
  Rewriter rewriter(shader, shader.entry);
  for (const ValueId id : rewriter.old().body.ids()) {
    if (rewriter.old()[id].op != Op::kReturn) rewriter.Keep(id);
  }
  rewriter.Finish();
  EXPECT_EQ(Print(shader), Print(ShaderOf(R"(function f() {
    %u: bool = undef; %t = const true; if %t { }; phi then: %u, else: %t })")));
}

TEST(Edit, DeadCodeGoesAndEffectsStay) {
  const std::string start = "shared @s: u32\nfunction f() { load @s access=volatile;";
  Shader shader = ShaderOf(start + "%x = load @s; loop { %i = phi entry: %x, back: %i } }");
  EXPECT_TRUE(RemoveDeadCode(shader, shader.entry));
  EXPECT_EQ(Print(shader), Print(ShaderOf(start + "loop { } }")));
  EXPECT_FALSE(RemoveDeadCode(shader, shader.entry));
}

TEST(Edit, ErasingAFunctionTakesItsLocalsAndRenumbersTheRest) {
  const std::string rest = "function g() { var @b: u32; load @b }\nfunction main() { call g }";
  Shader shader = ShaderOf("function f() { var @a: u32; load @a }\n" + rest);
  EraseFunctions(shader, {true, false, false});
  EXPECT_EQ(Print(shader), Print(ShaderOf(rest)));
}

}  // namespace
}  // namespace passdiff::ir
