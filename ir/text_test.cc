#include "ir/text.h"

#include <gtest/gtest.h>

#include "ir/binary.h"
#include "ir/case_file.h"

namespace passdiff::ir {
TEST(Text, TheManualsExampleSurvivesBothForms) {
  const std::string page = ReadFile("docs/sir.md");
  const size_t start = page.find("```sir\n") + 7;
  const Case parsed = Parse(page.substr(start, page.find("```", start) - start), "example");
  const std::string text = Print(parsed);
  EXPECT_EQ(Print(Parse(text, "printed")), text);
  std::string bytes;
  Encode(parsed, bytes);
  EXPECT_EQ(Print(CaseFromBytes(bytes, "encoded")), text);
}
}  // namespace passdiff::ir
