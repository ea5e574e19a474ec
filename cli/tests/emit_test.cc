// Runs the tests that `emit --as nir-test` has written, which the build has compiled against Mesa.
#include <gtest/gtest.h>

#include <cstdlib>
#include <string>

namespace passdiff {
namespace {

bool Succeeds(const std::string& command) {
  return std::system(("env -u XML_OUTPUT_FILE -u TEST_PREMATURE_EXIT_FILE " + command).c_str()) ==
         0;
}

// A filter that matches no test succeeds, so a red test has surely run.
bool IsGreen(const std::string& filter) {
  return Succeeds("cli/tests/emitted_nir_tests '--gtest_filter=*" + filter + "*'");
}

bool PassdiffAccepts(const std::string& entry) {
  return Succeeds("cli/passdiff check corpus/known/mesa-" + entry + ".sir >/dev/null");
}

TEST(EmitNirTest, IsRedExactlyWhereTheCaseFails) {
  EXPECT_EQ(IsGreen("nir_opt_dead_write_vars"),
            PassdiffAccepts("opt_dead_write_vars-component-mask"));
  EXPECT_EQ(IsGreen("ptr_as_array"), PassdiffAccepts("lower_vars_to_ssa-ptr-as-array"));
  EXPECT_EQ(IsGreen("component_of_input"),
            PassdiffAccepts("opt_copy_prop_vars-component-of-input"));
}

TEST(EmitNirTest, IsGreenForAPassThatIsRight) {
  EXPECT_TRUE(
      Succeeds("cli/tests/emitted_nir_tests '--gtest_filter=nir_lower_vars_to_ssa*mask*' | "
               "grep 'PASSED.* 1 test'"));
}

}  // namespace
}  // namespace passdiff
