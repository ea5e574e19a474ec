#pragma once

#include <stdexcept>

namespace passdiff::ir {

// Something that a user supplied cannot be used: a file, a pass name, a parameter. The message
// names the cause, and is ready to print.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace passdiff::ir
