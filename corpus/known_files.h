// The files of corpus/known, built in so that an installed passdiff has them.
#pragma once

#include <string_view>
#include <vector>

namespace passdiff::corpus {

struct File {
  std::string_view path;
  std::string_view text;
};

std::vector<File> KnownFiles();

}  // namespace passdiff::corpus
