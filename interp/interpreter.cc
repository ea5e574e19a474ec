#include "interp/interpreter.h"

#include <algorithm>
#include <bit>
#include <map>

#include "interp/machine.h"

namespace passdiff::interp {
namespace {

void Summarize(const Record& record, Reference& reference) {
  reference.observes_anything |= (record.discarded & record.conclusive) != 0;
  for (const unsigned lane : EachLane{record.conclusive}) {
    reference.observes_anything |= !record.events[lane].empty();
  }
  for (const Record::Key& key : record.KeysOf(record.at_exit)) {
    const SeenWord& word = record.words[key.position];
    const ByteMask written = word.written & EveryByte(record.LanesSeeing(word));
    const ByteMask undefined = written & word.value.marks[kUndefined];
    const LaneMask through = AnyByte(written & word.value.marks[kFromVariable]);
    reference.observes_anything |= written != undefined;
    reference.words_through_variables += std::popcount(through);
    reference.defined_words_through_variables += std::popcount(through & ~AnyByte(undefined));
  }
}

}  // namespace

struct Interpreter::State {
  Machine machine;
  Options options;
  std::vector<Group> groups;  // Those past `group_count` only keep their storage.
  size_t group_count = 0;
  std::vector<Outcome> outcomes;
  Reference reference;
  std::vector<InterfaceWord> outputs;
  std::vector<Declaration> declarations;

  Record after;
  std::vector<Declaration> declarations_after;
};

Interpreter::Interpreter() : state_(std::make_unique<State>()) {}
Interpreter::~Interpreter() = default;

const Reference& Interpreter::RunReference(const ir::Shader& shader, const ir::Inputs& inputs,
                                           const Options& options) {
  State& state = *state_;
  state.options = options;
  state.group_count = 0;
  state.outcomes.clear();
  state.reference = {};
  state.machine.Load(shader, options);
  for (std::span<const ir::Input> rest = inputs.vectors; !rest.empty();) {
    if (state.group_count == state.groups.size()) state.groups.emplace_back();
    Group& group = state.groups[state.group_count++];
    group.feed.Reset(rest);
    rest = rest.subspan(group.feed.size());
    state.machine.RunReference(group, inputs.aliases);
    state.outcomes.insert(state.outcomes.end(), group.reference.outcomes.begin(),
                          group.reference.outcomes.begin() + group.feed.size());
    Summarize(group.reference, state.reference);
  }
  state.outputs.assign(state.machine.outputs().begin(), state.machine.outputs().end());
  ListDeclarations(shader, state.declarations);
  state.reference.outcomes = state.outcomes;
  return state.reference;
}

std::optional<Mismatch> Interpreter::Compare(const ir::Shader& after) {
  State& state = *state_;
  const auto conclusive = std::ranges::find(state.outcomes, Outcome::kConclusive);
  if (conclusive == state.outcomes.end()) return std::nullopt;

  state.machine.Load(after, state.options);
  uint32_t first_input = 0;
  for (Group& group : std::span(state.groups).first(state.group_count)) {
    if (group.reference.conclusive != 0) {
      state.machine.RunConcrete(group, state.after);
      if (std::optional<Mismatch> mismatch = FindMismatch(group.reference, state.after)) {
        mismatch->input += first_input;
        return mismatch;
      }
    }
    first_input += static_cast<uint32_t>(group.feed.size());
  }
  ListDeclarations(after, state.declarations_after);
  std::optional<Mismatch> mismatch = FindMismatch(state.declarations, state.declarations_after);
  if (mismatch) mismatch->input = static_cast<uint32_t>(conclusive - state.outcomes.begin());
  return mismatch;
}

Observation Interpreter::Observe(uint32_t input) const {
  const Group* group = state_->groups.data();
  unsigned lane = input;
  for (; lane >= group->feed.size(); ++group) lane -= static_cast<unsigned>(group->feed.size());
  const Record& record = group->reference;
  Observation observation{.discarded = (record.discarded >> lane & 1) != 0};

  std::map<ir::Slot, std::vector<std::optional<uint32_t>>> slots;
  const std::span<const Binding> bindings = group->bindings.of_reference();
  for (uint32_t i = 0; i < bindings.size(); ++i) {
    for (uint32_t word = 0; bindings[i].writable && word < (bindings[i].size + 3) / 4; ++word) {
      slots[bindings[i].slot].emplace_back(group->bindings.Read(i, word)[lane]);
    }
  }
  for (const InterfaceWord& output : state_->outputs) {
    if (observation.discarded) break;
    auto& words = slots[output.slot];
    if (words.size() <= output.word) words.resize(output.word + size_t{1});
  }
  for (const Record::Key& key : record.KeysOf(record.at_exit)) {
    const SeenWord& word = record.words[key.position];
    const auto slot = slots.find(word.slot);
    if (slot == slots.end() || BitsOfLane(word.written, lane) == 0) continue;
    slot->second[word.word] = BitsOfLane(word.value.marks[kUndefined], lane) == 0
                                  ? std::optional<uint32_t>(word.value.bits[lane])
                                  : std::nullopt;
  }
  for (auto& [slot, words] : slots) observation.slots.push_back({slot, std::move(words)});
  return observation;
}

}  // namespace passdiff::interp
