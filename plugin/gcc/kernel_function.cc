// A new nest is a function of its own, PARENT.loopopt.N, which GCC compiles after its parent.  So
// the parent pays no frame or spill for it, and its buffers are on the stack only while it runs.
#include "compat.h"
#include "translate.h"
#include "unit.h"

namespace loopopt {
namespace {

// The calling conventions leave open what is in the unused bits of a narrow argument.
tree passed_as(tree type) {
  if (!INTEGRAL_TYPE_P(type) || (type_has_mode_precision_p(type) &&
                                 TYPE_PRECISION(type) >= TYPE_PRECISION(integer_type_node)))
    return type;
  return build_nonstandard_integer_type(
      std::max<unsigned>(TYPE_PRECISION(integer_type_node), tree_to_uhwi(TYPE_SIZE(type))),
      TYPE_UNSIGNED(type));
}

bool is_number(const lo_value *value) {
  tree operand = static_cast<tree>(value->handle);
  return TREE_CODE(operand) == INTEGER_CST || TREE_CODE(operand) == REAL_CST;
}

class kernel_writer {
public:
  kernel_writer(const lo_code &code) : code(code), in_test(code.register_count) {
    for (int i = 0; i < code.in_caller; i++)
      if (code.instructions[i].result >= 0)
        in_test[code.instructions[i].result] = &code.instructions[i];
    for (int i = code.in_caller; i < code.count; i++)
      find_inputs(code.instructions[i]);
  }

  kernel_function run(location_t location, kernel_target target) {
    declare(current_function_decl, location);
    build_for(made.decl, target);
    push_cfun(nullptr);
    basic_block first = init_lowered_empty_function(
        made.decl, true, profile_count::from_gcov_type(BB_FREQ_MAX).guessed_local());
    cfun->function_start_locus = cfun->function_end_locus = location;
    profile_status_for_fn(cfun) = PROFILE_GUESSED;
    remove_edge(single_succ_edge(first));
    translator t(code, first, location, DECL_INITIAL(made.decl));
    write_body(t);
    update_max_bb_count();
    mark_virtual_operands_for_renaming(cfun);
    update_ssa(TODO_update_ssa);
    cleanup_tree_cfg();
    free_dominance_info(CDI_DOMINATORS);
    pop_cfun();
    return made;
  }

private:
  const lo_code &code;
  std::vector<const lo_instruction *> in_test; // what sets each register of the test
  std::vector<const lo_instruction *> numbers; // of those, the constants, which are made again
  kernel_function made = {};

  size_t input_for(int reg, const lo_value *value) {
    auto same = [&](auto input) { return value ? input.second == value : input.first == reg; };
    auto found = std::find_if(made.inputs.begin(), made.inputs.end(), same);
    if (found != made.inputs.end())
      return size_t(found - made.inputs.begin());
    made.inputs.emplace_back(reg, value);
    return made.inputs.size() - 1;
  }

  void use(int reg) {
    const lo_instruction *set = reg < 0 ? nullptr : in_test[reg];
    if (set && (set->op == LO_OP_CONSTANT || (set->op == LO_OP_EXTERNAL && is_number(set->source))))
      numbers.push_back(set);
    else if (set)
      input_for(reg, nullptr);
  }

  void find_inputs(const lo_instruction &instruction) {
    for (int i = 0; instruction.op != LO_OP_NONE && i < LO_MAX_OPERANDS; i++)
      use(instruction.args[i]);
    for (int i = 0;
         instruction.op == LO_OP_BUILD && i < code.registers[instruction.result].type->lanes; i++)
      use(instruction.lanes[i]);
    if (instruction.op == LO_OP_EXTERNAL && !is_number(instruction.source))
      input_for(-1, instruction.source);
    made.may_decline |= instruction.op == LO_OP_REQUIRE;
    if (instruction.op == LO_OP_OUTPUT) {
      made.output_types.resize(
          std::max(made.output_types.size(), size_t(instruction.constant) + 1));
      made.output_types[instruction.constant] =
          passed_as(tree_type(code.registers[instruction.args[0]].type));
    }
  }

  tree input_type(size_t i) const {
    auto [reg, value] = made.inputs[i];
    return tree_type(value ? value->type : code.registers[reg].type);
  }

  void declare(tree parent, location_t location) {
    std::vector<tree> types;
    for (size_t i = 0; i < made.inputs.size(); i++)
      types.push_back(passed_as(input_type(i)));
    types.insert(types.end(), made.output_types.size() - made.returned_outputs(), ptr_type_node);
    tree result = made.may_decline          ? integer_type_node
                  : made.returned_outputs() ? made.output_types[0]
                                            : void_type_node;
    tree name = clone_function_name_numbered(parent, "loopopt");
    tree decl = made.decl =
        build_decl(location, FUNCTION_DECL, name,
                   build_function_type_array(result, int(types.size()), types.data()));
    SET_DECL_ASSEMBLER_NAME(decl, name);
    TREE_STATIC(decl) = TREE_USED(decl) = TREE_NOTHROW(decl) = DECL_ARTIFICIAL(decl) = 1;
    DECL_UNINLINABLE(decl) = DECL_NO_INSTRUMENT_FUNCTION_ENTRY_EXIT(decl) = 1;
    DECL_IGNORED_P(decl) = DECL_IGNORED_P(parent);
    // Code that runs before the stack's guard is set up, or may not call out, says so by these.
    for (const char *attribute :
         {"no_stack_protector", "no_split_stack", "indirect_branch", "function_return"})
      if (tree found = lookup_attribute(attribute, DECL_ATTRIBUTES(parent)))
        DECL_ATTRIBUTES(decl) =
            tree_cons(TREE_PURPOSE(found), TREE_VALUE(found), DECL_ATTRIBUTES(decl));
    DECL_RESULT(decl) = part(RESULT_DECL, result);
    tree *next = &DECL_ARGUMENTS(decl);
    for (tree type : types) {
      *next = part(PARM_DECL, type);
      DECL_ARG_TYPE(*next) = type;
      next = &DECL_CHAIN(*next);
    }
  }

  tree part(tree_code kind, tree type) const {
    tree decl = build_decl(DECL_SOURCE_LOCATION(made.decl), kind, NULL_TREE, type);
    DECL_ARTIFICIAL(decl) = DECL_IGNORED_P(decl) = TREE_USED(decl) = 1;
    DECL_CONTEXT(decl) = made.decl;
    return decl;
  }

  void write_body(translator &t) {
    std::vector<tree> parameters;
    for (tree decl = DECL_ARGUMENTS(made.decl); decl; decl = DECL_CHAIN(decl))
      parameters.push_back(get_or_create_ssa_default_def(cfun, decl));
    for (size_t i = 0; i < made.inputs.size(); i++) {
      parameters[i] = t.converted(input_type(i), parameters[i]);
      if (!made.inputs[i].second)
        t.define(made.inputs[i].first, parameters[i]);
    }
    for (const lo_instruction *number : numbers)
      t.emit(*number);
    std::vector<basic_block> failures;
    for (int i = code.in_caller; i < code.count; i++) {
      const lo_instruction &instruction = code.instructions[i];
      if (instruction.op == LO_OP_EXTERNAL && !is_number(instruction.source)) {
        t.define(instruction.result, parameters[input_for(-1, instruction.source)]);
      } else if (instruction.op == LO_OP_REQUIRE) {
        failures.push_back(t.block);
        t.branch(t.operand(instruction.args[0]), profile_probability::very_likely());
      } else if (instruction.op != LO_OP_COMMIT) {
        t.emit(instruction);
      }
    }
    tree result = made.may_decline ? integer_one_node : NULL_TREE;
    for (size_t i = 0, next = made.inputs.size(); i < t.outputs.size(); i++) {
      tree type = made.output_types[i], value = t.converted(type, t.outputs[i]);
      if (i < made.returned_outputs())
        result = value;
      else
        t.append(gimple_build_assign(build2(MEM_REF, type, parameters[next++], null_pointer_node),
                                     value));
    }
    leave(t, result);
    if (!made.may_decline)
      return;
    t.block = t.new_block(profile_count::zero().guessed_local());
    for (basic_block from : failures) {
      translator::otherwise(from, t.block);
      t.block->count += EDGE_SUCC(from, 1)->count();
    }
    leave(t, integer_zero_node);
  }

  static void leave(const builder &b, tree result) {
    b.append(gimple_build_return(result));
    make_single_succ_edge(b.block, EXIT_BLOCK_PTR_FOR_FN(cfun), 0);
  }
};

} // namespace

kernel_function make_kernel_function(const lo_code &code, location_t location,
                                     kernel_target target) {
  return kernel_writer(code).run(LOCATION_LOCUS(location), target);
}

void adopt_kernel_function(tree decl) {
  cgraph_node *parent = cgraph_node::get(current_function_decl);
  cgraph_node::add_new_function(decl, true);
  cgraph_node *node = cgraph_node::get(decl);
  // The linker is to keep or discard both, and the user may have put the parent in a place of its
  // own.
  if (parent->get_comdat_group())
    node->add_to_same_comdat_group(parent);
  if (parent->get_section() && !parent->implicit_section)
    node->set_section(parent->get_section());
  push_cfun(DECL_STRUCT_FUNCTION(decl));
  cgraph_edge::rebuild_edges();
  pop_cfun();
  spare_passes(decl);
}

} // namespace loopopt
