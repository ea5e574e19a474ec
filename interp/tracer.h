// Builds a Trace from what the machine reports about its first lane.
#pragma once

#include <cstdint>
#include <map>
#include <utility>

#include "interp/lanes.h"
#include "interp/trace.h"

namespace passdiff::interp {

class Tracer {
 public:
  void BeginStep(ir::FunctionId function, ir::ValueId instruction);
  // Gives the latest step its values.
  void AddValues(const Cell* cells, ir::Shape shape);
  // Fills in the step, the value and the writer. Each call of a function has its own `generation`
  // of locals.
  void AddAccess(MemoryAccess access, uint32_t region, uint32_t generation, const Cell* cells);

  Trace Finish(Outcome outcome) &&;

 private:
  struct Write {
    uint32_t access = 0;
    uint32_t generation = 0;
  };

  Trace trace_;
  std::map<std::pair<uint32_t, uint32_t>, Write> last_writes_;  // By region and offset.
};

}  // namespace passdiff::interp
