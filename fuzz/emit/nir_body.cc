#include "fuzz/emit/nir_body.h"

#include <set>
#include <utility>

#include "fuzz/emit/nir_indices.h"
#include "fuzz/emit/nir_names.h"
#include "ir/attribute.h"
#include "ir/cfg.h"
#include "ir/input_error.h"

namespace passdiff::fuzz::emit {
namespace {

using ir::Attribute;
using ir::Instruction;
using ir::Op;
using ir::ValueId;

class BodyWriter {
 public:
  BodyWriter(const NirDeclarations& declarations, const ir::Function& function, TestBody& out)
      : declarations_(declarations),
        function_(function),
        out_(out),
        cfg_(function),
        labels_(declarations.labels().OfValues(function)),
        names_(function.body.size()),
        defs_(function.body.size()),
        used_(function.body.size()) {}

  void Run() {
    for (const ValueId id : function_.body.ids()) {
      for (const ir::Operand& operand : function_.Operands(id)) used_[operand.value] = true;
      if (function_[id].op != Op::kContinue) continue;
      const ValueId loop = cfg_[cfg_.BlockOf(id)].loop;
      if (!declarations_.is_old() && !cfg_.ConstructOf(loop).middle) added_constructs_.insert(loop);
    }
    for (const ValueId id : function_.body.ids()) Write(id);
    // Edges are settled once all blocks are there, and phis take their sources after that.
    for (const ValueId id : late_jumps_) {
      out_.Line("b->cursor = nir_after_block({});", names_[id]);
      out_.Line("nir_jump(b, nir_jump_{});", Info(function_[id].op).name);
    }
    for (const ValueId id : function_.body.ids()) {
      if (function_[id].op == Op::kPhi) WritePhiSources(id);
    }
  }

 private:
  const Instruction& Source(ValueId id, unsigned operand) const {
    return function_[function_.OperandValue(id, operand)];
  }
  const std::string& Def(ValueId id, unsigned operand) const {
    return defs_[function_.OperandValue(id, operand)];
  }
  const std::string& Deref(ValueId id, unsigned operand) const {
    return names_[function_.OperandValue(id, operand)];
  }
  std::vector<std::string> Defs(ValueId id) const {
    std::vector<std::string> defs;
    for (const ir::Operand& operand : function_.Operands(id)) defs.push_back(defs_[operand.value]);
    return defs;
  }

  // Names the result of `call`, which is of a type that has a `def` unless it is a nir_def itself.
  void Define(ValueId id, std::string_view type, const std::string& call, bool always = false) {
    if (!used_[id] && !always) return out_.Line("{};", call);
    const Op op = function_[id].op;
    const std::string stem = IdentifierStem(Info(op).has_result ? labels_[id] : Info(op).name);
    names_[id] = out_.Declare(IsDeref(op) ? stem + "_deref" : stem);
    defs_[id] = type == "nir_def" ? names_[id] : "&" + names_[id] + "->def";
    out_.Line("{} *{} = {};", type, names_[id], call);
  }

  void Write(ValueId id) {
    const Instruction& in = function_[id];
    if (IsMarker(in.op)) return WriteMarker(id);
    if (IsJump(in.op)) return WriteJump(id);
    if (IsAlu(in.op)) return WriteAlu(id);
    if (IsDeref(in.op)) return WriteDeref(id);
    const std::string shape = fmt::format("{}, {}", in.shape.components, in.shape.bits);
    switch (in.op) {
      case Op::kConst:
        return Define(id, "nir_def", ConstantCall(id));
      case Op::kUndef:
        return Define(id, "nir_def", "nir_undef(b, " + shape + ")");
      case Op::kPhi:
        out_.Need("phi");
        return Define(id, "nir_phi_instr", "new_phi(b, " + shape + ")", /*always=*/true);
      case Op::kParam:
        return Define(id, "nir_def", fmt::format("nir_load_param(b, {})", in.index));
      case Op::kCall:
        return out_.Line("nir_build_call(b, {}, {}, std::vector<nir_def *>{{{}}}.data());",
                         declarations_.Of(in.callee()), in.operand_count, Join(Defs(id)));
      case Op::kOpaque:
        throw ir::InputError("a test cannot build an opaque operation such as a texture fetch");
      default:
        if (!WriteAccess(id)) WriteIntrinsic(id);
    }
  }

  void WriteMarker(ValueId id) {
    const ir::Construct& construct = cfg_.ConstructOf(id);
    const Op op = function_[id].op;
    std::string& name = names_[construct.open];
    if (op == Op::kElse && construct.close == id.next()) return;
    if (id != construct.open) out_.Indent(-1);
    if (op == Op::kIf) {
      name = out_.Declare("branch");
      out_.Line("nir_if *{} = nir_push_if(b, {});", name, Def(id, 0));
    } else if (op == Op::kLoop) {
      name = out_.Declare("loop");
      out_.Line("nir_loop *{} = nir_push_loop(b);", name);
      if (!declarations_.is_old() && (construct.middle || added_constructs_.contains(id))) {
        out_.Line("nir_loop_add_continue_construct({});", name);
      }
    } else if (id == construct.middle) {
      out_.Line("nir_push_{}(b, {});", op == Op::kElse ? "else" : "continue", name);
    } else {
      out_.Line("nir_pop_{}(b, {});", op == Op::kEndIf ? "if" : "loop", name);
    }
    if (id != construct.close) out_.Indent(1);
  }

  void WriteJump(ValueId id) {
    const std::string_view name = Info(function_[id].op).name;
    const Op next = function_.body.contains(id.next()) ? function_[id.next()].op : Op::kEndIf;
    // NIR cannot put an if or a loop behind a jump, but it can put the jump before them.
    const bool is_late = next == Op::kIf || next == Op::kLoop;
    if (used_[id] || is_late) {
      names_[id] = out_.Declare(fmt::format("{}_block", name));
      out_.Line("nir_block *{} = nir_cursor_current_block(b->cursor);", names_[id]);
    }
    if (!is_late) return out_.Line("nir_jump(b, nir_jump_{});", name);
    out_.Line("b->cursor = nir_after_block({});", names_[id]);
    late_jumps_.push_back(id);
  }

  std::string BlockBefore(ValueId edge) const {
    const Op op = function_[edge].op;
    if (IsJump(op)) return names_[edge];
    const ir::Construct& construct = cfg_.ConstructOf(edge);
    const std::string& name = names_[construct.open];
    if (edge == construct.open) {
      return fmt::format("nir_cf_node_as_block(nir_cf_node_prev(&{}->cf_node))", name);
    }
    if (op == Op::kElse) return "nir_if_last_then_block(" + name + ")";
    if (op == Op::kEndIf) return "nir_if_last_else_block(" + name + ")";
    const bool ends_continuing = op == Op::kEndLoop && construct.middle;
    return fmt::format("nir_loop_last_{}block({})", ends_continuing ? "continue_" : "", name);
  }

  void WritePhiSources(ValueId id) {
    const ValueId first = cfg_[cfg_.BlockOf(id)].first;
    std::string back_edge_phi = names_[id];
    // Where NIR demands a continue construct, the back edges end there, and a phi merges them.
    if (added_constructs_.contains(first.previous())) {
      const std::string block = "nir_loop_first_continue_block(" + names_[first.previous()] + ")";
      back_edge_phi = out_.Declare("continue_phi");
      out_.Line("b->cursor = nir_after_block({});", block);
      out_.Line("nir_phi_instr *{} = new_phi(b, {}, {});", back_edge_phi,
                function_[id].shape.components, function_[id].shape.bits);
      out_.Line("add_phi_src({}, {}, &{}->def);", names_[id], block, back_edge_phi);
    }
    for (unsigned i = 0; i < function_[id].operand_count; i += 2) {
      const ValueId edge = function_.OperandValue(id, i);
      out_.Line("add_phi_src({}, {}, {});", edge < id ? names_[id] : back_edge_phi,
                BlockBefore(edge), Def(id, i + 1));
    }
  }

  std::string ConstantCall(ValueId id) {
    const std::span<const uint64_t> literals = function_.Literals(id);
    const unsigned bits = function_[id].shape.bits;
    const std::string numbers = NumberList(literals);
    if (literals.size() == 1 && bits == 1)
      return fmt::format("nir_imm_bool(b, {})", literals[0] != 0);
    if (bits == 32 && literals.size() == 1) return "nir_imm_int(b, " + numbers + ")";
    if (bits == 32 && literals.size() <= 4) {
      return fmt::format("nir_imm_ivec{}(b, {})", literals.size(), numbers);
    }
    if (literals.size() == 1) return fmt::format("nir_imm_intN_t(b, {}, {})", numbers, bits);
    out_.Need("imm_vec");
    return fmt::format("imm_vec(b, {}, {{{}}})", bits, numbers);
  }

  void WriteAlu(ValueId id) {
    const Instruction& in = function_[id];
    if (Info(in.op).attributes.Has(Attribute::kExact) &&
        std::exchange(exact_, in.exact) != in.exact) {
      if (declarations_.is_old()) {
        out_.Line("b->exact = {};", in.exact);
      } else {
        out_.Line("b->fp_math_ctrl = nir_fp_{}fast_math;", in.exact ? "no_" : "");
      }
    }
    // The builder's own functions drop a move or a conversion that changes nothing.
    bool is_plain = in.op != Op::kMov && !(Info(in.op).converts && Source(id, 0).shape == in.shape);
    std::vector<std::string> sources;
    for (unsigned i = 0; i < in.operand_count; ++i) {
      std::vector<uint64_t> swizzle(in.OperandWidth(i));
      bool is_whole = swizzle.size() == Source(id, i).shape.components;
      for (unsigned c = 0; c < swizzle.size(); ++c) {
        swizzle[c] = function_.Operands(id)[i].swizzle[c];
        is_whole = is_whole && swizzle[c] == c;
      }
      is_plain = is_plain && is_whole;
      sources.push_back("{" + Def(id, i) + (is_whole ? "}" : ", {" + NumberList(swizzle) + "}}"));
    }
    if (is_plain) {
      return Define(id, "nir_def", fmt::format("nir_{}(b, {})", NirAluName(in), Join(Defs(id))));
    }
    out_.Need("alu");
    Define(id, "nir_def",
           fmt::format("alu(b, nir_op_{}, {}, {}, {{{}}})", NirAluName(in), in.shape.components,
                       in.shape.bits, Join(sources)));
  }

  std::string DerefCall(ValueId id) const {
    const Instruction& in = function_[id];
    switch (in.op) {
      case Op::kDerefVar:
        return fmt::format("var(b, {})", declarations_.Of(in.variable()));
      case Op::kDerefArray:
        return fmt::format("array(b, {}, {})", Deref(id, 0), Def(id, 1));
      case Op::kDerefPtrAsArray:
        return fmt::format("ptr_as_array(b, {}, {})", Deref(id, 0), Def(id, 1));
      case Op::kDerefWildcard:
        return fmt::format("array_wildcard(b, {})", Deref(id, 0));
      case Op::kDerefStruct:
        return fmt::format("struct(b, {}, {})", Deref(id, 0), in.index);
      default:
        break;
    }
    const std::string arguments = fmt::format("b, {}, {}, {}, {}", Def(id, 0), NirModes(in.modes),
                                              declarations_.Of(in.type), in.stride);
    if (in.align_mul == 0) return "cast(" + arguments + ")";
    return fmt::format("cast_with_alignment({}, {}, {})", arguments, in.align_mul, in.align_offset);
  }

  void WriteDeref(ValueId id) {
    const Instruction& in = function_[id];
    const ir::Shape built = in.op == Op::kDerefVar
                                ? ir::MakeShape(declarations_.shader().pointer_bits())
                                : Source(id, 0).shape;
    Define(id, "nir_deref_instr", "nir_build_deref_" + DerefCall(id), built != in.shape);
    if (built == in.shape) return;
    out_.Line("{}->def.num_components = {};", names_[id], in.shape.components);
    out_.Line("{}->def.bit_size = {};", names_[id], in.shape.bits);
  }

  // Returns whether the builder has a function of its own for the instruction.
  bool WriteAccess(ValueId id) {
    const Instruction& in = function_[id];
    const bool is_plain = in.access.empty() && in.source_access.empty();
    const std::string_view suffix = is_plain ? "" : "_with_access";
    const std::string access = is_plain ? "" : ", " + NirAccess(in.access);
    if (in.op == Op::kLoad &&
        in.shape == declarations_.shader().types[Source(id, 0).type].shape()) {
      Define(id, "nir_def", fmt::format("nir_load_deref{}(b, {}{})", suffix, Deref(id, 0), access));
    } else if (in.op == Op::kStore) {
      out_.Line("nir_store_deref{}(b, {}, {}, {:#x}{});", suffix, Deref(id, 0), Def(id, 1),
                in.write_mask, access);
      if (in.write_mask == 0) {
        out_.Line("/* The builder takes a mask of 0 for all components. */");
        out_.Line("nir_intrinsic_set_write_mask(nir_instr_as_intrinsic(b->cursor.instr), 0);");
      }
    } else if (in.op == Op::kCopy) {
      out_.Line("nir_copy_deref{}(b, {}, {}{}{});", suffix, Deref(id, 0), Deref(id, 1), access,
                is_plain ? "" : ", " + NirAccess(in.source_access));
    } else {
      return false;
    }
    return true;
  }

  void WriteIntrinsic(ValueId id) {
    const Instruction& in = function_[id];
    std::vector<std::string> sources = Defs(id);
    // NIR has a stored value first.
    if (Info(in.op).attributes.Has(Attribute::kWriteMask)) std::swap(sources[0], sources[1]);
    const std::string shape =
        in.shape.empty() ? "" : fmt::format(", {}, {}", in.shape.components, in.shape.bits);
    const NirIndices indices = IndicesOf(declarations_, in);
    out_.Need("intrinsic");
    Define(id, "nir_intrinsic_instr",
           fmt::format("intrinsic(b, nir_intrinsic_{}, {{{}}}{})", NirIntrinsicName(in.op),
                       Join(sources), shape),
           !indices.empty());
    for (const auto& [index, value] : indices) {
      out_.Line("nir_intrinsic_set_{}({}, {});", index, names_[id], value);
    }
  }

  const NirDeclarations& declarations_;
  const ir::Function& function_;
  TestBody& out_;
  ir::Cfg cfg_;
  ir::IdVector<ValueId, std::string> labels_;
  ir::IdVector<ValueId, std::string> names_;  // Of an instruction, a construct or a jump's block.
  ir::IdVector<ValueId, std::string> defs_;
  ir::IdVector<ValueId, bool> used_;
  std::set<ValueId> added_constructs_;  // Loops with a `continue` and no continuing part.
  std::vector<ValueId> late_jumps_;
  bool exact_ = false;
};

}  // namespace

void WriteNirBody(const NirDeclarations& declarations, ir::FunctionId function, TestBody& out) {
  if (declarations.shader().functions.size() > 1) {
    out.Line("*b = nir_builder_at(nir_after_impl({}->impl));", declarations.Of(function));
  }
  BodyWriter(declarations, declarations.shader().functions[function], out).Run();
  out.Gap();
}

}  // namespace passdiff::fuzz::emit
