// `list`: the passes of this build.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/affected.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "ir/case_file.h"
#include "passes/pipeline.h"
#include "passes/registry.h"

namespace passdiff::cli {
namespace {

std::string DefaultOf(const passes::Parameter& parameter) {
  return passes::ValueText(parameter, parameter.samples.front());
}

Json Describe(const passes::Pass& pass) {
  Json row = {{"name", pass.name}, {"summary", pass.summary}, {"files", pass.files}};
  row["parameters"] = row["preconditions"] = row["postconditions"] = Json::array();
  for (const passes::Parameter& parameter : pass.parameters) {
    row["parameters"].push_back({{"name", parameter.name},
                                 {"meaning", parameter.meaning},
                                 {"default", DefaultOf(parameter)}});
  }
  for (const auto& condition : pass.preconditions) row["preconditions"].push_back(condition.name);
  for (const auto& condition : pass.postconditions) row["postconditions"].push_back(condition.name);
  return row;
}

void ListAsJson() {
  Json list = {{"passes", Json::array()}, {"pipelines", Json::array()}};
  for (const passes::Compiler* compiler : passes::Compilers()) {
    list["compilers"][std::string(compiler->name())] = compiler->version();
    for (const passes::Pass& pass : compiler->passes()) list["passes"].push_back(Describe(pass));
    for (const passes::NamedPipeline& pipeline : compiler->pipelines()) {
      list["pipelines"].push_back(
          {{"name", pipeline.name}, {"summary", pipeline.summary}, {"passes", pipeline.passes}});
    }
  }
  PrintJson(list);
}

void ListAsText() {
  for (const passes::Compiler* compiler : passes::Compilers()) {
    for (const passes::Pass& pass : compiler->passes()) {
      fmt::print("{:<44} {}\n", pass.name, pass.summary);
      for (const passes::Parameter& parameter : pass.parameters) {
        fmt::print("    {:<40}   {}\n", fmt::format("{}={}", parameter.name, DefaultOf(parameter)),
                   parameter.meaning);
      }
    }
    for (const passes::NamedPipeline& pipeline : compiler->pipelines()) {
      fmt::print("{:<44} {}\n", pipeline.name, pipeline.summary);
    }
  }
}

void ListAffected(const std::string& list_file, bool json) {
  const Affected affected = FindAffected(ir::ReadFile(list_file));
  if (json) {
    return PrintJson({{"affected", affected.targets},
                      {"not_covered", affected.not_covered},
                      {"shared", affected.shared}});
  }
  for (const std::string& file : affected.shared) {
    fmt::print(stderr,
               "passdiff: shared: {} changed, so every pass that `list` names is affected; "
               "any other pass in it is not covered\n",
               file);
  }
  for (const std::string& file : affected.not_covered) {
    fmt::print(stderr, "passdiff: not covered: {} changed, and passdiff tests no pass of it\n",
               file);
  }
  for (const std::string& target : affected.targets) fmt::print("{}\n", target);
}

ExitStatus List(const Arguments& arguments) {
  if (arguments.Has("--changed")) {
    ListAffected(arguments.Text("--changed"), arguments.json());
  } else {
    arguments.json() ? ListAsJson() : ListAsText();
  }
  return ExitStatus::kOk;
}

}  // namespace

Command ListCommand() {
  return {
      "list",
      "List the passes, with their parameters' defaults",
      {{"--changed", Option::Count::kOptional, "FILE",
        "List only what to fuzz when the files of Mesa that FILE names, one a line, have changed"}},
      List};
}

}  // namespace passdiff::cli
