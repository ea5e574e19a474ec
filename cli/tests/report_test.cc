// The three reports, as a browser, a Markdown renderer and an XML parser see them.
#include <fmt/core.h>
#include <unistd.h>

#include "cli/tests/fixture.h"

namespace passdiff::cli {
namespace {

using nlohmann::json;

// Each part makes an element or a link wherever it is not escaped.
const std::string kHostile =
    "</pre></td>\"><marquee>]]> & | [a](b) ![c](d) http://e.test www.f.test\n```\n<marquee>\x1b";

class ReportTest : public ProgramTest {
 protected:
  // A campaign with one real finding, and the hostile text in every string that reports show.
  ReportTest() {
    const json run = Expect(1, "fuzz faulty:miscompile --fail-fast --seed 1 --jobs 1 --out out");
    const std::string stem = "out/findings/" + run["findings"][0]["id"].get<std::string>();
    json finding = json::parse(Read(stem + ".json"));
    finding["pass"] = finding["summary"] = finding["known_as"] = kHostile;
    finding["sections"].push_back({{"title", kHostile}, {"text", kHostile}});
    finding["sections"].push_back({{"title", "Diff"}, {"text", "-<marquee>\n+<marquee>\n"}});
    Write("out/findings/\"><marquee>.json", finding.dump());
    Write("out/findings/\"><marquee>.sir", kHostile + "\xff");

    json campaign = json::parse(Read("out/campaign.json"));
    json& stored = campaign["runs"][0];
    stored["compilers"][kHostile] = kHostile;
    stored["pipelines"][kHostile] = stored["passes"]["faulty:miscompile"];
    stored["errors"] = {kHostile};
    stored["reasons"].push_back(
        {{"verdict", "unsupported"}, {"reason", kHostile}, {"cases", 1}, {"file", kHostile}});
    Write("out/campaign.json", campaign.dump());
    Shell("mv out '<marquee>'");
    Expect(0, "report '<marquee>'");
  }

  // What the XPath expression gives for a file that the last step has written.
  std::string Query(const std::string& file, const std::string& expression) const {
    const Outcome outcome = Shell(fmt::format(
        "xmllint {} --xpath \"{}\" {}", file.ends_with(".html") ? "--html" : "", expression, file));
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.out.substr(0, outcome.out.find_last_not_of('\n') + 1);
  }
};

TEST_F(ReportTest, ChromiumShowsFindingsFirstAndNamesAsText) {
  const Outcome browser = Shell(
      fmt::format("cp '<marquee>/report.html' . && HOME=$PWD chromium --headless {} --disable-gpu "
                  "--no-first-run --disable-background-networking --disable-component-update "
                  "--host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir=profile "
                  "--dump-dom report.html >page.html",
                  geteuid() == 0 ? "--no-sandbox" : ""));
  ASSERT_EQ(browser.status, 0) << browser.err;
  EXPECT_EQ(Query("page.html", "count(//marquee | //script | //img | //link)"), "0");
  EXPECT_EQ(Query("page.html", "string(//h2[1])"), "Findings");
  EXPECT_EQ(Query("page.html", "count(/html/body/details[@open])"), "2");
  EXPECT_EQ(Query("page.html", "count(//td[@class='added'][.='<marquee>'])"), "1");
  EXPECT_EQ(Query("page.html", "count(//pre[contains(., 'passdiff check')])"), "2");
  EXPECT_EQ(Query("page.html", "count(//figure[position() < 3]//path[@class='line'])"), "2");
}

TEST_F(ReportTest, MarkdownKeepsNamesAsText) {
  ASSERT_EQ(
      Shell("cmark-gfm --unsafe -e table -e autolink '<marquee>/report.md' >page.html").status, 0);
  EXPECT_EQ(Query("page.html", "count(//marquee | //a | //img)"), "0");
  EXPECT_EQ(Query("page.html", "count(//pre)"), "2");
  EXPECT_EQ(Query("page.html", "count(//table[1]//td[contains(., '& | [a](b)')])"), "2");
}

TEST_F(ReportTest, JUnitIsWellFormedAndCountsItsCases) {
  Shell("cp '<marquee>/junit.xml' .");
  EXPECT_EQ(Query("junit.xml", "count(//marquee)"), "0");
  EXPECT_EQ(Query("junit.xml", "count(//failure)"), "2");
  EXPECT_EQ(Query("junit.xml",
                  "/*/@tests = count(//testcase) and /*/@failures = count(//failure) and "
                  "/*/@errors = count(//error) and /*/@skipped = count(//skipped)"),
            "true");
}

}  // namespace
}  // namespace passdiff::cli
