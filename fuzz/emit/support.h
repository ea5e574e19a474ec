// The helpers that emitted tests are written with. They live in support/, where `@if NAME` and
// `@end` enclose each optional part.
#pragma once

#include <functional>
#include <set>
#include <string>
#include <string_view>

namespace passdiff::fuzz::emit {

using SupportNames = std::set<std::string, std::less<>>;

bool HasSupport(std::string_view name);
// The parts with these names, and no others.
std::string SupportText(const SupportNames& names);

}  // namespace passdiff::fuzz::emit
