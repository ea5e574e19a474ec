#include "ir/verify.h"

#include <gtest/gtest.h>

#include <string>

#include "ir/input_error.h"
#include "ir/text.h"

namespace passdiff::ir {
namespace {

// The error for a function body, or nothing.
std::string ErrorIn(std::string_view body) {
  try {
    Parse(R"(sir 1
      constant_data u32 [1, 2]
      private @a: u32[2]; private @b: u32[3]; private @v: u32x2; private @flag: bool
      uniform @u: u32x2 location=0
      function main() { %t = const true; %x = const 1
      )" + std::string(body) +
              "}",
          "f");
  } catch (const InputError& error) {
    return error.what();
  }
  return "";
}

TEST(Verify, AcceptsWhatPassesEmit) {
  for (const char* body : {
           "return; if %t { }",
           "if %t { return; if %t { } }; phi then: %x, else: %x",
           "loop { continue } continuing { loop { return }; break }",
           "%wide: u32 = load @flag; store @flag, %wide",
           "copy @a[*], @a[*]; load @a[7]; load @v[%x]",
           "%r = decl_reg type=u32[2]; load_reg %r base=5; store_reg_indirect %r, 1, %x",
           "deref_cast @a modes=private+shared; load_constant 0 base=4 range=4",
       }) {
    EXPECT_EQ(ErrorIn(body), "") << body;
  }
}

TEST(Verify, RefusesEachBrokenRule) {
  const std::pair<const char*, const char*> rows[] = {
      {"call main", "recursive"},
      {"return; mov %x", "not the last of its block"},
      {"loop { } continuing { return }", "only a break"},
      {"if %x { }", "not one bool"},
      {"if %t { %y = const 2 }; mov %y", "does not dominate its use"},
      {"if %t { %y = const 2 }; phi then: %y, else: %y", "does not dominate its edge"},
      {"if %t { }; phi then: %x, else: %t", "another shape"},
      {"%p = deref_var @u; if %t { }; phi then: %p, else: %p", "feeds a phi"},
      {"iadd %x, %t", "wrong bit size"},
      {"mov %x.y", "swizzle"},
      {"deref_var @a modes=shared", "mode is not its variable's"},
      {"deref_array @a, 0 type=f32", "does not follow"},
      {"deref_cast @a modes=shared", "shares no mode"},
      {"deref_cast %x type=u32 modes=buffer+private", "combine"},
      {"deref_cast @a align_mul=3", "power of two"},
      {"deref_ptr_as_array @a, 1", "neither an element nor a cast"},
      {"load @u[0]", "cannot be indexed"},
      {"load @a", "not a scalar or a vector"},
      {"store @u, 1", "read-only"},
      {"store @v, 1 mask=z", "write mask"},
      {"load @a[*]", "outside a copy"},
      {"copy @a, @b", "different types"},
      {"copy @a[*], @b[*]", "different lengths"},
      {"copy @a[*], @b[0]", "no partner"},
      {"load_constant 0 base=4 range=8", "pass the end of the data"},
      {"%r = decl_reg type=u32; load_reg_indirect %r, %x", "no array is indexed"},
      {"%r = decl_reg type=u32; mov %r", "used as a value"},
      {"if %t { decl_reg type=u32 }", "outside the first block"},
      {"demote", "fragment shader"},
      {"var @big: u8[100000000]; var @c: u8[100000000]; var @d: u8[100000000]", "too many bytes"},
  };
  for (const auto& [body, rule] : rows) {
    EXPECT_NE(ErrorIn(body).find(rule), std::string::npos) << body << ": " << ErrorIn(body);
  }
}

}  // namespace
}  // namespace passdiff::ir
