#include "ir/names.h"

#include <array>

namespace passdiff::ir {

NameList NamesOf(Access /*unused*/) {
  static constexpr auto kNames = std::to_array<std::string_view>(
      {"coherent", "volatile", "restrict", "non_writable", "non_readable", "can_reorder"});
  return kNames;
}

NameList NamesOf(AtomicOp /*unused*/) {
  static constexpr auto kNames =
      std::to_array<std::string_view>({"iadd", "imin", "umin", "imax", "umax", "iand", "ior",
                                       "ixor", "exchange", "fadd", "fmin", "fmax"});
  return kNames;
}

NameList NamesOf(Attribute /*unused*/) {
  static constexpr auto kNames = std::to_array<std::string_view>(
      {"type",   "modes",     "literal",      "variable", "member",  "parameter",     "callee",
       "name",   "op",        "semantics",    "set",      "binding", "base",          "range",
       "stride", "align_mul", "align_offset", "mask",     "access",  "source_access", "exact"});
  return kNames;
}

NameList NamesOf(Builtin /*unused*/) {
  static constexpr auto kNames = std::to_array<std::string_view>({"none",
                                                                  "position",
                                                                  "point_size",
                                                                  "clip_distance",
                                                                  "cull_distance",
                                                                  "layer",
                                                                  "viewport_index",
                                                                  "primitive_id",
                                                                  "frag_coord",
                                                                  "point_coord",
                                                                  "front_facing",
                                                                  "frag_depth",
                                                                  "sample_id",
                                                                  "sample_position",
                                                                  "sample_mask",
                                                                  "helper_invocation",
                                                                  "vertex_index",
                                                                  "instance_index",
                                                                  "base_vertex",
                                                                  "base_instance",
                                                                  "draw_index",
                                                                  "view_index",
                                                                  "local_invocation_id",
                                                                  "local_invocation_index",
                                                                  "global_invocation_id",
                                                                  "workgroup_id",
                                                                  "num_workgroups",
                                                                  "subgroup_size",
                                                                  "subgroup_invocation"});
  return kNames;
}

NameList NamesOf(Interpolation /*unused*/) {
  static constexpr auto kNames =
      std::to_array<std::string_view>({"none", "smooth", "flat", "no_perspective", "explicit"});
  return kNames;
}

NameList NamesOf(Mode /*unused*/) {
  static constexpr auto kNames = std::to_array<std::string_view>(
      {"function", "private", "input", "output", "system_value", "uniform", "push_constant",
       "uniform_buffer", "buffer", "shared", "global", "constant"});
  return kNames;
}

NameList NamesOf(Qualifier /*unused*/) {
  static constexpr auto kNames =
      std::to_array<std::string_view>({"read_only", "hidden", "centroid", "sample", "invariant",
                                       "compact", "framebuffer_fetch", "aliased"});
  return kNames;
}

NameList NamesOf(Scalar /*unused*/) {
  static constexpr auto kNames = std::to_array<std::string_view>(
      {"bool", "u8", "i8", "u16", "i16", "u32", "i32", "u64", "i64", "f16", "f32", "f64"});
  return kNames;
}

NameList NamesOf(Semantic /*unused*/) {
  static constexpr auto kNames =
      std::to_array<std::string_view>({"acquire", "release", "execution"});
  return kNames;
}

NameList NamesOf(Space /*unused*/) {
  static constexpr auto kNames = std::to_array<std::string_view>(
      {"buffer", "location", "builtin", "uniform", "push_constants", "framebuffer"});
  return kNames;
}

NameList NamesOf(Stage /*unused*/) {
  static constexpr auto kNames =
      std::to_array<std::string_view>({"compute", "vertex", "fragment", "kernel"});
  return kNames;
}

std::string JoinNames(NameList names, uint64_t bits) {
  std::string text;
  for (size_t i = 0; i < names.size(); ++i) {
    if ((bits >> i & 1) == 0) continue;
    if (!text.empty()) text += '+';
    text += names[i];
  }
  return text.empty() ? "none" : text;
}

std::optional<uint64_t> SplitNames(NameList names, std::string_view text) {
  if (text == "none") return 0;
  uint64_t bits = 0;
  while (true) {
    const size_t end = text.find('+');
    const auto found = std::ranges::find(names, text.substr(0, end));
    if (found == names.end()) return std::nullopt;
    bits |= uint64_t{1} << (found - names.begin());
    if (end == std::string_view::npos) return bits;
    text.remove_prefix(end + 1);
  }
}

}  // namespace passdiff::ir
