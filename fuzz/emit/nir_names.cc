#include "fuzz/emit/nir_names.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

#include "fuzz/emit/c_text.h"
#include "ir/names.h"

namespace passdiff::fuzz::emit {
namespace {

// Each table lists only what NIR calls by another name than the IR does.
using Renaming = std::pair<std::string_view, std::string_view>;

constexpr auto kModes = std::to_array<Renaming>({
    {"function", "function_temp"},
    {"private", "shader_temp"},
    {"input", "shader_in"},
    {"output", "shader_out"},
    {"push_constant", "mem_push_const"},
    {"uniform_buffer", "mem_ubo"},
    {"buffer", "mem_ssbo"},
    {"shared", "mem_shared"},
    {"global", "mem_global"},
    {"constant", "mem_constant"},
});
constexpr auto kVaryings = std::to_array<Renaming>({
    {"position", "pos"},
    {"frag_coord", "pos"},
    {"point_size", "psiz"},
    {"clip_distance", "clip_dist0"},
    {"cull_distance", "cull_dist0"},
    {"viewport_index", "viewport"},
    {"point_coord", "pntc"},
    {"front_facing", "face"},
});
constexpr auto kSystemValues = std::to_array<Renaming>({
    {"layer", "layer_id"},
    {"front_facing", "front_face"},
    {"sample_position", "sample_pos"},
    {"sample_mask", "sample_mask_in"},
    {"vertex_index", "vertex_id"},
    {"base_vertex", "first_vertex"},
    {"draw_index", "draw_id"},
});
constexpr auto kIntrinsics = std::to_array<Renaming>({
    {"param", "load_param"},
    {"mode_is", "deref_mode_is"},
    {"resource_index", "vulkan_resource_index"},
    {"load_descriptor", "load_vulkan_descriptor"},
    {"array_length", "deref_buffer_array_length"},
    {"load", "load_deref"},
    {"store", "store_deref"},
    {"copy", "copy_deref"},
    {"memcpy", "memcpy_deref"},
    {"atomic", "deref_atomic"},
    {"atomic_swap", "deref_atomic_swap"},
    {"interp_at_centroid", "interp_deref_at_centroid"},
    {"interp_at_sample", "interp_deref_at_sample"},
    {"interp_at_offset", "interp_deref_at_offset"},
    {"interp_at_vertex", "interp_deref_at_vertex"},
});
constexpr auto kOthers = std::to_array<Renaming>({
    {"non_writable", "non_writeable"},
    {"no_perspective", "noperspective"},
    {"frag_depth", "depth"},
});

std::string Renamed(std::span<const Renaming> table, std::string_view name) {
  const auto found = std::ranges::find(table, name, &Renaming::first);
  return std::string(found != table.end() ? found->second : name);
}

std::string Upper(std::string text) {
  for (char& c : text) c = static_cast<char>(std::toupper(c));
  return text;
}

std::string Combined(std::string_view type, const std::vector<std::string>& names) {
  if (names.size() == 1) return names.front();
  return fmt::format("({})({})", type, names.empty() ? "0" : Join(names, " | "));
}

}  // namespace

std::string NirStage(ir::Stage stage) { return "MESA_SHADER_" + Upper(std::string(NameOf(stage))); }

std::string NirModes(ir::Modes modes) {
  std::vector<std::string> names;
  for (const ir::Mode mode : modes) names.push_back("nir_var_" + Renamed(kModes, NameOf(mode)));
  return Combined("nir_variable_mode", names);
}

std::string NirAccess(ir::AccessFlags access) {
  std::vector<std::string> names;
  for (const ir::Access flag : access) {
    names.push_back("ACCESS_" + Upper(Renamed(kOthers, NameOf(flag))));
  }
  return Combined("gl_access_qualifier", names);
}

std::string NirBaseType(ir::Scalar scalar) {
  constexpr std::array<std::string_view, ir::kScalarCount> kNames = {
      "BOOL", "UINT8",  "INT8",  "UINT16",  "INT16", "UINT",
      "INT",  "UINT64", "INT64", "FLOAT16", "FLOAT", "DOUBLE"};
  return fmt::format("GLSL_TYPE_{}", kNames[static_cast<size_t>(scalar)]);
}

std::string NirLocation(const ir::Decorations& decorations, ir::Stage stage) {
  const bool is_system_value = decorations.mode == ir::Mode::kSystemValue;
  const bool is_result = stage == ir::Stage::kFragment && decorations.mode == ir::Mode::kOutput;
  if (decorations.builtin != ir::Builtin::kNone) {
    const std::string_view name = NameOf(decorations.builtin);
    if (is_system_value) return "SYSTEM_VALUE_" + Upper(Renamed(kSystemValues, name));
    if (is_result) return "FRAG_RESULT_" + Upper(Renamed(kOthers, name));
    return "VARYING_SLOT_" + Upper(Renamed(kVaryings, name));
  }
  if (decorations.location == ir::kNoLocation) return "-1";
  std::string_view first = is_result ? "FRAG_RESULT_DATA0" : "VARYING_SLOT_VAR0";
  if (stage != ir::Stage::kFragment && decorations.mode == ir::Mode::kInput) {
    first = "VERT_ATTRIB_GENERIC0";
  }
  return fmt::format("{} + {}", is_system_value ? "SYSTEM_VALUE_MAX" : first, decorations.location);
}

std::string NirInterpolation(ir::Interpolation interpolation) {
  return "INTERP_MODE_" + Upper(Renamed(kOthers, NameOf(interpolation)));
}

std::string NirAluName(const ir::Instruction& in) {
  const ir::OpInfo& info = Info(in.op);
  if (in.op == ir::Op::kVec) return fmt::format("vec{}", in.shape.components);
  return info.converts ? fmt::format("{}{}", info.name, in.shape.bits) : std::string(info.name);
}

std::string NirIntrinsicName(ir::Op op) { return Renamed(kIntrinsics, Info(op).name); }

}  // namespace passdiff::fuzz::emit
