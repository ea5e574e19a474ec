// The commands that work on one file, and the command line itself.
#include "cli/tests/fixture.h"

namespace passdiff::cli {
namespace {

using nlohmann::json;

// faulty:miscompile forwards the masked store to the load. It has three variables, on which the
// other faulty passes crash.
constexpr std::string_view kMaskedStore = R"(sir 1
block Words { words: u32[2 stride=4] offset=0 }
buffer @in: Words binding=0 access=non_writable
buffer @out: Words binding=1
function main() {
  var @pair: u32x2
  %pair = deref_var @pair
  %first = const 1, 2
  %second = const 3, 4
  store %pair, %first
  store %pair, %second mask=x
  %both = load %pair
  %word = load @in.words[0]
  %sum = iadd %both.y, %word
  store @out.words[1], %sum
}
)";

class CommandsTest : public ProgramTest {
 protected:
  CommandsTest() { Write("masked.sir", kMaskedStore); }
};

TEST_F(CommandsTest, PrintsHelpVersionAndPasses) {
  EXPECT_TRUE(Contains(Passdiff("--help").out, "fuzz"));
  EXPECT_TRUE(Contains(Passdiff("fuzz --help").out, "--fail-fast"));
  EXPECT_TRUE(Contains(Passdiff("--version").out, "\nbuiltin "));
  EXPECT_TRUE(Contains(Passdiff("list").out, "builtin:lower_vars_to_ssa"));
  EXPECT_TRUE(Contains(Expect(0, "list")["passes"].dump(), "builtin:dce"));
}

TEST_F(CommandsTest, BadUsageNamesItsCause) {
  for (const auto& [arguments, cause] : std::initializer_list<std::pair<const char*, const char*>>{
           {"", "name a command"},
           {"fuz", "unknown command 'fuz'"},
           {"fuzz builtin:dec", "builtin:dce"},
           {"fuzz --time soon", "--time"},
           {"fuzz --time=-1s", "--time"},
           {"fuzz --jobs 0", "--jobs"},
           {"fuzz --cases 1e3", "--cases"},
           {"fuzz --shard 5/4", "--shard"},
           {"fuzz --engine honggfuzz", "--engine"},
           {"fuzz --baseline missing", "missing"},
           {"check", "FILE"},
           {"check missing.sir", "missing.sir"},
           {"check masked.sir", "--pass"},
           {"opt masked.sir --pass builtin", "compiler"},
           {"report .", "not a campaign"},
       }) {
    const Outcome outcome = Passdiff(arguments);
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_TRUE(Contains(outcome.err, cause)) << arguments;
  }
  EXPECT_TRUE(Expect(2, "fuzz builtin:dec").contains("error"));
}

TEST_F(CommandsTest, GenRepeatsASeedAndItsCaseChecks) {
  const std::string text = Passdiff("gen --seed 7 --size 40").out;
  EXPECT_EQ(Passdiff("gen --seed 7 --size 40").out, text);
  EXPECT_NE(Passdiff("gen --seed 8 --size 40").out, text);
  Write("generated.sir", text);
  EXPECT_EQ(Expect(0, "check generated.sir --pass builtin:dce")["results"][0]["verdict"], "ok");
}

TEST_F(CommandsTest, ADashIsStandardInput) {
  const Outcome outcome = Shell(R"("$P" gen | "$P" check - --json)");
  EXPECT_EQ(outcome.json()["results"][0]["verdict"], "ok");
}

TEST_F(CommandsTest, RunShowsWhatOptHasBroken) {
  Write("input.json", R"({"buffers": {"0": [10]}})");
  EXPECT_EQ(Expect(0, "run masked.sir --input input.json")["buffers"]["1"][1], 12);
  Write("after.sir", Passdiff("opt masked.sir --pass faulty:miscompile").out);
  EXPECT_EQ(Expect(0, "run after.sir --input input.json")["buffers"]["1"][1], 14);
  EXPECT_EQ(Passdiff("opt masked.sir --pass faulty:assert").status, 1);
}

TEST_F(CommandsTest, RunTakesWhatItPrints) {
  Write("input.json", R"({"status": "ok", "buffers": {"0": [10, null]}, "locations": {}})");
  EXPECT_EQ(Expect(0, "run masked.sir --input input.json")["buffers"]["1"][1], 12);
}

TEST_F(CommandsTest, ListsThePassesThatAChangeAffects) {
  if (!Expect(0, "list")["compilers"].contains("mesa")) GTEST_SKIP() << "this build has no Mesa";
  const auto affected = [&](const std::string& file) {
    Write("changed", "docs/index.rst\r\nsrc/compiler/nir/" + file);
    return Expect(0, "list --changed changed");
  };
  EXPECT_EQ(
      affected("nir_split_vars.c")["affected"],
      json({"mesa:shrink_vec_array_vars", "mesa:split_array_vars", "mesa:split_struct_vars"}));
  EXPECT_EQ(affected("nir_deref.c")["affected"], json({"mesa"}));
  EXPECT_EQ(affected("nir_lower_io.c")["affected"], json({"mesa"}));
  EXPECT_TRUE(affected("nir_lower_tex.c")["affected"].empty());
  EXPECT_EQ(affected("nir_lower_tex.c")["not_covered"], json({"src/compiler/nir/nir_lower_tex.c"}));
}

TEST_F(CommandsTest, CheckTestsEachArgumentOnItsOwnAndOutlivesCrashes) {
  const json rows = Expect(1,
                           "check --pass faulty:segfault --pass faulty:miscompile "
                           "--pass builtin:dce masked.sir")["results"];
  ASSERT_EQ(rows.size(), 3);
  EXPECT_EQ(rows[0]["kind"], "crash");
  EXPECT_EQ(rows[1]["kind"], "miscompile");
  EXPECT_EQ(rows[1]["pass"], "faulty:miscompile");
  EXPECT_EQ(rows[2]["verdict"], "ok");
  EXPECT_EQ(Expect(1, "check masked.sir --pass faulty")["results"].size(), 4);
  EXPECT_TRUE(Contains(Passdiff("check masked.sir --pass faulty:miscompile").out,
                       "masked.sir --pass 'faulty:miscompile'"));
}

TEST_F(CommandsTest, CheckTellsFaultsAndBadFilesFromFailures) {
  Expect(3, "check masked.sir --pass faulty:exit");
  Write("undefined.sir", "sir 1\nfunction main() {\n  %u: bool = undef\n  if %u { halt }\n}\n");
  EXPECT_EQ(Expect(2, "check undefined.sir --pass builtin:dce")["results"][0]["verdict"],
            "inconclusive");
  EXPECT_EQ(Expect(0, "check . --pass builtin:dce")["results"].size(), 2);
  Write("broken.sir", "sir 1\nnonsense\n");
  Expect(2, "check . --pass builtin:dce");
  Expect(1, "check . --pass faulty:miscompile");
}

}  // namespace
}  // namespace passdiff::cli
