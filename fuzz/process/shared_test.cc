#include "fuzz/process/shared.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <string>

namespace passdiff::fuzz {
namespace {

TEST(SharedLog, DiscardFreesOnlyTheFirstRecords) {
  const size_t page = getpagesize();
  SharedLog log(/*max_records=*/4, /*max_bytes=*/8 * page);
  // The second record begins within the last page of the first.
  const std::string first(2 * page + 10, 'a');
  const std::string second(page, 'b');
  ASSERT_TRUE(log.Append(first));
  ASSERT_TRUE(log.Append(second));

  log.Discard(0);
  EXPECT_EQ(log[0], first);

  log.Discard(1);
  // A page that has been freed reads as zeros.
  EXPECT_EQ(log[0].find_first_not_of('\0'), 2 * page);
  EXPECT_EQ(log[1], second);
  ASSERT_TRUE(log.Append("third"));
  EXPECT_EQ(log.size(), size_t{3});
  EXPECT_EQ(log[2], "third");
}

}  // namespace
}  // namespace passdiff::fuzz
