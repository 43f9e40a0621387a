// The caller's side of a piece of code: its part of the test, and the call of the rest.
#include "compat.h"
#include "call.h"

namespace loopopt {
namespace {

enum { CALL_PERCENT = 5 };

tree version_counts() {
  return external_variable("loopopt_version_counts",
                           build_array_type_nelts(long_unsigned_type_node, 2));
}

// A variable that only its own function could reach is about to be reached through a pointer.
void expose(tree address) {
  tree base =
      TREE_CODE(address) == ADDR_EXPR ? get_base_address(TREE_OPERAND(address, 0)) : NULL_TREE;
  if (base && DECL_P(base))
    TREE_ADDRESSABLE(base) = 1;
}

void require(translator &t, tree condition, bool likely, basic_block failed) {
  basic_block from = t.block;
  t.branch(condition, likely
                          ? profile_probability::very_likely()
                          : profile_probability::guessed_always().apply_scale(CALL_PERCENT, 100));
  translator::otherwise(from, failed);
}

// Whether the caller's part of CODE needs no extension of the instruction set.
bool runs_anywhere(const lo_code &code) {
  return std::none_of(
      code.instructions, code.instructions + code.in_caller, [&](const lo_instruction &i) {
        return i.op == LO_OP_CALL || (i.result >= 0 && code.registers[i.result].type->lanes);
      });
}

std::vector<tree> call_kernel(translator &t, const kernel_function &kernel, basic_block failed) {
  std::vector<tree> args, slots;
  tree parameter = DECL_ARGUMENTS(kernel.decl);
  for (auto [reg, value] : kernel.inputs) {
    tree arg = value ? unshare_expr(static_cast<tree>(value->handle)) : t.operand(reg);
    expose(arg);
    arg = is_gimple_val(arg) ? arg : t.assigned(TREE_TYPE(arg), arg);
    args.push_back(t.converted(TREE_TYPE(parameter), arg));
    parameter = DECL_CHAIN(parameter);
  }
  for (size_t i = kernel.returned_outputs(); i < kernel.output_types.size(); i++) {
    slots.push_back(create_tmp_var(kernel.output_types[i], "loopopt_output"));
    TREE_ADDRESSABLE(slots.back()) = 1;
    silence(slots.back());
    args.push_back(build_fold_addr_expr(slots.back()));
  }
  tree result = emit_call(t, kernel.decl, args);
  if (kernel.may_decline)
    require(t, result, true, failed);
  std::vector<tree> outputs(kernel.returned_outputs(), result);
  for (tree slot : slots) {
    outputs.push_back(t.assigned(TREE_TYPE(slot), slot));
    t.append(gimple_build_assign(slot, build_clobber(TREE_TYPE(slot))));
  }
  return outputs;
}

} // namespace

tree external_variable(const char *name, tree type) {
  tree identifier = get_identifier(name);
  if (symtab_node *known = symtab_node::get_for_asmname(identifier))
    return known->decl;
  tree decl = build_decl(UNKNOWN_LOCATION, VAR_DECL, identifier, type);
  TREE_PUBLIC(decl) = DECL_EXTERNAL(decl) = DECL_ARTIFICIAL(decl) = 1;
  SET_DECL_ASSEMBLER_NAME(decl, identifier);
  varpool_node::get_create(decl);
  return decl;
}

tree emit_call(const builder &b, tree decl, const std::vector<tree> &args) {
  auto_vec<tree> list;
  for (tree arg : args)
    list.safe_push(arg);
  gcall *statement = gimple_build_call_vec(decl, list);
  if (!VOID_TYPE_P(TREE_TYPE(TREE_TYPE(decl))))
    gimple_call_set_lhs(statement, make_ssa_name(TREE_TYPE(TREE_TYPE(decl))));
  b.append(statement);
  return gimple_call_lhs(statement);
}

void count_version(builder b, basic_block in, int which) {
  tree slot = build4(ARRAY_REF, long_unsigned_type_node, version_counts(), size_int(which),
                     NULL_TREE, NULL_TREE);
  b.block = in;
  tree old = b.assigned(long_unsigned_type_node, slot);
  b.append(
      gimple_build_assign(unshare_expr(slot), b.computed(PLUS_EXPR, long_unsigned_type_node, old,
                                                         build_one_cst(long_unsigned_type_node))));
}

guarded_code emit_guarded(lo_code code, kernel_target target, builder &at, basic_block failed,
                          bool is_rare) {
  code.in_caller = target.needs && !runs_anywhere(code) ? 0 : code.in_caller;
  bool has_kernel = code.in_caller < code.count;
  kernel_function kernel =
      has_kernel ? make_kernel_function(code, at.here, target) : kernel_function{};
  translator t(code, at.block, at.here, NULL_TREE);
  for (int i = 0; i < code.in_caller; i++) {
    const lo_instruction &instruction = code.instructions[i];
    if (instruction.op == LO_OP_EXTERNAL)
      expose(static_cast<tree>(instruction.source->handle));
    if (instruction.op == LO_OP_REQUIRE)
      require(t, t.operand(instruction.args[0]), std::exchange(is_rare, true), failed);
    else if (instruction.op != LO_OP_COMMIT)
      t.emit(instruction);
  }
  t.here = at.here;
  if (has_kernel && target.needs)
    require(t, test_processor(t, target.needs), is_rare, failed);
  guarded_code made = {has_kernel ? call_kernel(t, kernel, failed) : t.outputs,
                       has_kernel ? DECL_UID(kernel.decl) : 0};
  at.block = t.block;
  return made;
}

} // namespace loopopt
