// The only file that includes CLI11, which is slow to compile.
#include "cli/parser.h"

#include <CLI/CLI.hpp>
#include <algorithm>

#include "ir/input_error.h"

namespace passdiff::cli {
namespace {

constexpr Option kJson = {"--json", Option::Count::kFlag, "",
                          "Print one JSON object, and nothing else, on standard output"};

constexpr const char* kFooter =
    "A pass is builtin:NAME, mesa:NAME or spirv:NAME, with any parameters in brackets:\n"
    "'mesa:opt_large_constants(threshold=16)'. Commas chain passes. `passdiff list` names them.\n\n"
    "Exit status: 0 nothing new; 1 a failure; 2 bad usage or input; 3 a fault of passdiff, or a\n"
    "pass named to `fuzz` that never fired.";

void AddOption(CLI::App& app, const Option& option, Arguments& arguments) {
  using enum Option::Count;
  std::vector<std::string>& values =
      arguments.Declare(option.names.substr(option.names.rfind(',') + 1));
  const std::string names(option.names);
  const std::string help(option.help);
  if (option.count == kFlag) {
    app.add_flag_callback(names, [&values] { values.emplace_back(); }, help);
    return;
  }
  const auto store = [&values](const CLI::results_t& given) {
    values = given;
    return true;
  };
  CLI::Option* added = app.add_option(names, store, help);
  added->type_name(std::string(option.value_name));
  added->required(option.count == kRequired || option.count == kOneOrMore);
  added->check([](const std::string& value) { return value.empty() ? "the value is empty" : ""; });
  if (option.count != kAny && option.count != kOneOrMore) return;
  // A repeated option takes one word each time, so that files may follow it.
  if (added->get_positional()) added->expected(1, -1)->allow_extra_args();
  added->take_all();
}

void RefuseUnknownCommand(std::span<const Command> commands, std::string_view word) {
  if (word.starts_with('-') || std::ranges::count(commands, word, &Command::name) != 0) return;
  std::string message = "unknown command '" + std::string(word) + "'; the commands are:";
  for (const Command& command : commands) {
    if (!command.summary.empty()) message.append(" ").append(command.name);
  }
  throw ir::InputError(message);
}

}  // namespace

std::optional<Invocation> ParseCommandLine(std::span<const Command> commands,
                                           std::string (*version)(), int argc, char** argv) {
  if (argc > 1) RefuseUnknownCommand(commands, argv[1]);
  CLI::App app("Finds miscompiles in shader compiler passes.", "passdiff");
  app.footer(kFooter);
  app.require_subcommand(0, 1);
  app.set_version_flag("--version", version, "Print the version of passdiff and of each compiler");
  bool json_first = false;
  app.add_flag_callback("--json", [&json_first] { json_first = true; })->group("");

  std::vector<Arguments> arguments(commands.size());
  for (size_t i = 0; i < commands.size(); ++i) {
    const Command& command = commands[i];
    CLI::App* sub = app.add_subcommand(std::string(command.name), std::string(command.summary));
    sub->group(command.summary.empty() ? "" : "Commands");
    for (const Option& option : command.options) AddOption(*sub, option, arguments[i]);
    AddOption(*sub, kJson, arguments[i]);
  }

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw ir::InputError(std::string(error.what()) + "; see --help");
  }
  for (size_t i = 0; i < commands.size(); ++i) {
    if (!app.got_subcommand(std::string(commands[i].name))) continue;
    if (json_first) arguments[i].Declare("--json").emplace_back();
    return Invocation{&commands[i], std::move(arguments[i])};
  }
  throw ir::InputError("name a command\n\n" + app.help());
}

}  // namespace passdiff::cli
