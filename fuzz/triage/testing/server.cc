// A baseline that has the faulty compiler.
#include <cstdlib>

#include "fuzz/isolate/checker.h"
#include "fuzz/triage/testing/faulty.h"

int main() {
  namespace faulty = passdiff::fuzz::faulty;
  faulty::Install(
      faulty::Faults::FromBits(std::strtoul(std::getenv(faulty::kFaultsVariable), nullptr, 10)));
  passdiff::fuzz::ServeChecks();
}
