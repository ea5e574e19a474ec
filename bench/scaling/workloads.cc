#include "bench/scaling/workloads.h"

#include <fmt/core.h>

#include <array>
#include <string>

#include "ir/text.h"

namespace passdiff::bench {
namespace {

constexpr std::string_view kHeader = R"(sir 1
stage vertex
struct Pair { a: u32; b: u32 }
block Block { a: u32; b: u32 }
input @in: u32 location=0
output @out: u32 location=0
)";
constexpr std::string_view kReadIndex = "%x = load @in; %i = iand %x, 1; %c = ieq %i, 0\n";

// A unit has variables of each kind, code that sets them, and code that reads them.
constexpr unsigned kUnitInstructions = 42;

std::string Globals(unsigned unit) {
  return fmt::format(
      "private @g{0}: u32 = 1\n"
      "output @block{0}: Block {{ member location={1}; member location={2} }}\n",
      unit, 2 * unit + 1, 2 * unit + 2);
}

std::string Locals(unsigned unit) {
  return fmt::format(
      "var @t{0}: u32x4[2]; var @s{0}: Pair[2]; var @d{0}: Pair[2]; var @dead{0}: u32\n", unit);
}

std::string Writes(unsigned unit) {
  return fmt::format(
      "store @t{0}[0], [{0}, 1, 2, 3]; store @t{0}[1], [4, 5, 6, 7]\n"
      "store @s{0}[0].a, %x; store @s{0}[1].b, %x; copy @d{0}, @s{0}\n",
      unit);
}

std::string Update(unsigned unit) { return fmt::format("store @d{}[1].b, %i\n", unit); }

std::string Reads(unsigned unit) {
  return fmt::format(
      "%t{0} = load @t{0}[%i]; %d{0} = load @d{0}[1].b; %g{0} = load @g{0}\n"
      "%sum{0} = iadd %t{0}.x, %d{0}; %unused{0} = iadd %g{0}, %x\n"
      "store @block{0}.a, %sum{0}; store @block{0}.b, %g{0}; store @g{0}, %x\n",
      unit);
}

template <typename Part>
std::string Repeat(unsigned count, const Part& part) {
  std::string text;
  for (unsigned i = 0; i < count; ++i) text += part(i);
  return text;
}

std::string Function(std::string_view name, const std::string& locals, const std::string& body) {
  return fmt::format("function {}() {{\n{}{}{}}}\n", name, locals, kReadIndex, body);
}

ir::Shader Parse(const std::string& text) {
  return ir::Parse(std::string(kHeader) + text, "workload").shader;
}

// Many variables in one block.
ir::Shader Variables(unsigned instructions) {
  const unsigned units = instructions / kUnitInstructions;
  return Parse(Repeat(units, Globals) + Function("main", Repeat(units, Locals),
                                                 Repeat(units, Writes) + Repeat(units, Reads)));
}

// Many variables that are live across many blocks, in a loop with many exits.
ir::Shader Blocks(unsigned instructions) {
  const unsigned units = instructions / kUnitInstructions;
  const std::string updates = Repeat(
      units, [](unsigned unit) { return "if %c {\n" + Update(unit) + "}\nif %c { break }\n"; });
  return Parse(Repeat(units, Globals) + Function("main", Repeat(units, Locals),
                                                 Repeat(units, Writes) + "loop {\n" + updates +
                                                     Repeat(units, Reads) + "}\n"));
}

// Many functions with early returns, in chains of calls that are nearly as deep as they may be.
ir::Shader Calls(unsigned instructions) {
  constexpr unsigned kDepth = 60;
  const unsigned units = instructions / kUnitInstructions;
  const std::string helpers = Repeat(units, [&](unsigned unit) {
    const bool is_last = unit + 1 == units || (unit + 1) % kDepth == 0;
    return Function(fmt::format("f{}", unit), Locals(unit),
                    Writes(unit) + "if %c { return }\n" + Reads(unit) +
                        (is_last ? "" : fmt::format("call f{}\n", unit + 1)));
  });
  const std::string calls = Repeat((units + kDepth - 1) / kDepth, [](unsigned chain) {
    return fmt::format("call f{}\n", chain * kDepth);
  });
  return Parse(Repeat(units, Globals) + helpers + Function("main", "", calls));
}

// One long table and one struct with many members.
ir::Shader Aggregates(unsigned instructions) {
  const unsigned length = instructions / 12;
  const std::string members =
      Repeat(length, [](unsigned i) { return fmt::format("m{}: u32\n", i); });
  const std::string stores = Repeat(length, [](unsigned i) {
    return fmt::format("store @table[{0}], {0}; store @wide.m{0}, %x; copy @list[{0}], @in\n", i);
  });
  const std::string locals = fmt::format(
      "var @table: u32[{0}]; var @list: u32[{0}]; var @wide: Wide; var @other: Wide = null\n",
      length);
  return Parse("struct Wide {\n" + members + "}\n" +
               Function("main", locals,
                        stores + "copy @other, @wide; copy @out, @other.m1; copy @out, @list[1]\n"
                                 "%v = load @table[%i]; store @out, %v\n"));
}

constexpr std::array<Workload, 4> kWorkloads = {
    {{"variables", Variables}, {"blocks", Blocks}, {"calls", Calls}, {"aggregates", Aggregates}}};

}  // namespace

std::span<const Workload> Workloads() { return kWorkloads; }

}  // namespace passdiff::bench
