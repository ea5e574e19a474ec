// Prints the parts of a case around its shader.
#include <fmt/core.h>

#include <algorithm>

#include "ir/names.h"
#include "ir/text.h"
#include "ir/text/list_writer.h"
#include "ir/text/number.h"
#include "ir/text/syntax.h"

namespace passdiff::ir {
namespace {

// Whether the text comes back the same when written bare, also after an editor trims line ends.
bool CanBeBare(std::string_view text) {
  const auto is_control = [](char c) {
    return (static_cast<uint8_t>(c) < ' ' && c != '\n') || c == '\x7f';
  };
  const bool is_block = text.ends_with('\n');
  return std::ranges::none_of(text, is_control) && text.find(" \n") == std::string_view::npos &&
         (is_block || !(text.starts_with(' ') || text.starts_with('\n') || text.ends_with(' ')));
}

void PrintNote(const KeyValue& note, std::string& out) {
  const bool plain_key = !note.key.empty() && std::ranges::all_of(note.key, IsNoteKeyCharacter);
  out += "note " + (plain_key ? note.key : Quote(note.key));
  std::string_view rest = note.value;
  if (!CanBeBare(rest)) {
    out += " " + Quote(rest) + "\n";
    return;
  }
  out += ':';
  for (bool on_first_line = !rest.ends_with('\n'); !rest.empty(); on_first_line = false) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    if (!on_first_line) out += "\n  |";
    if (!line.empty()) out.append(" ").append(line);
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
  }
  out += '\n';
}

std::string SlotText(const Slot& slot) {
  const std::string_view space = NameOf(slot.space);
  if (slot.space == Space::kPushConstants) return std::string(space);
  if (slot.space == Space::kBuiltin) {
    return fmt::format("{} {}", space, NameOf(static_cast<Builtin>(slot.index)));
  }
  if (slot.set != 0) return fmt::format("{} {}.{}", space, slot.set, slot.index);
  return fmt::format("{} {}", space, slot.index);
}

void PrintInputs(const Inputs& inputs, std::string& out) {
  bool in_seed_list = false;
  for (const Input& input : inputs.vectors) {
    if (input.given.empty()) {
      if (in_seed_list) out.pop_back();
      out += fmt::format("{} {}\n", in_seed_list ? "," : "seeds", input.seed);
    } else {
      out += fmt::format("input seed={} {{\n", input.seed);
      for (const SlotWords& given : input.given) {
        out += "  " + SlotText(given.slot) + " = ";
        ListWriter list(out, "  ", given.words.size());
        for (const uint32_t word : given.words) list.Add(FormatBits(word, 32));
        list.Close();
        out += '\n';
      }
      out += "}\n";
    }
    in_seed_list = input.given.empty();
  }
  for (const Alias& alias : inputs.aliases) {
    out += fmt::format("alias {} = {}\n", SlotText(alias.alias), SlotText(alias.target));
  }
}

std::string ModuleText(const SpirvForm& form) {
  std::string out = "\n";
  for (const Specialization& constant : form.specializations) {
    out += fmt::format("spirv_specialize {} = {}\n", constant.id, constant.bits);
  }
  out += "spirv_module " + Quote(form.entry_point) + " ";
  ListWriter list(out, "", form.module.size());
  for (const uint32_t word : form.module) list.Add(fmt::format("{:#x}", word));
  list.Close();
  return out + "\n";
}

}  // namespace

std::string Print(const Pipeline& pipeline) {
  std::string text;
  for (const PassCall& call : pipeline) {
    if (&call != &pipeline.front()) text += ',';
    text += call.name;
    char separator = '(';
    for (const KeyValue& argument : call.arguments) {
      text += separator + argument.key + "=" + argument.value;
      separator = ',';
    }
    if (!call.arguments.empty()) text += ')';
  }
  return text;
}

std::string Print(const Case& test_case) {
  std::string out = fmt::format("sir {}\n", kTextVersion);
  for (const KeyValue& note : test_case.notes) PrintNote(note, out);
  if (!test_case.pipeline.empty()) out += "pipeline " + Print(test_case.pipeline) + "\n";
  const SpirvForm& spirv = test_case.spirv;
  if (spirv.idioms != 0) out += fmt::format("spirv_idioms {}\n", spirv.idioms);
  PrintInputs(test_case.inputs, out);
  out += "\n" + Print(test_case.shader);
  return spirv.HasModuleFor(test_case.shader) ? out + ModuleText(spirv) : out;
}

}  // namespace passdiff::ir
