// A call in a loop, as the user wrote it.  GCC makes calls of its own for arrays of variable
// length, complex products and Fortran's statements, and inlines the system's headers down to
// functions that the user has never heard of.
#include "compat.h"
#include "obstacles.h"

namespace loopopt {
namespace {

bool starts_with(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool is_among(const std::string &name, std::initializer_list<const char *> names) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

// Without template arguments, and without the suffix of a specialised copy.
std::string plain_name(tree function) {
  function = DECL_ORIGIN(function);
  const char *name = lang_hooks.decl_printable_name(function, 1);
  name += starts_with(name, "__builtin_") ? strlen("__builtin_") : 0;
  std::string plain;
  for (int depth = 0; *name && (*name != '.' || depth); name++) {
    if (!depth && starts_with(name, "operator"))
      return plain + IDENTIFIER_POINTER(DECL_NAME(function));
    name += starts_with(name, "__cxx11::") ? strlen("__cxx11::") : 0;
    depth += *name == '<';
    plain.append(!depth, *name);
    depth -= depth && *name == '>';
  }
  return plain;
}

// The words for a call that the user did not write as such, or null.
const char *construct_behind(const std::string &name) {
  if (is_among(name,
               {"stack_save", "stack_restore", "alloca_with_align", "alloca_with_align_and_max"}))
    return "the loop declares an array whose length is not a constant expression";
  if (is_among(name, {"__mulsc3", "__muldc3", "__mulxc3", "__multc3"}))
    return "a product of complex numbers calls the library when it gives a NaN";
  if (is_among(name, {"__divsc3", "__divdc3", "__divxc3", "__divtc3"}))
    return "a quotient of complex numbers calls the library";
  if (is_among(name, {"cexpi", "cexpif", "cexpil"}))
    return "the loop takes the sine and cosine of one angle, which GCC makes one call";
  if (lang_GNU_Fortran() && is_among(name, {"cabs", "cabsf", "cabsl"}))
    return "the absolute value of a complex number calls the library";
  if (is_among(name, {"puts", "putchar", "fputs", "fputc", "fwrite"}))
    return "the loop writes output";
  if (starts_with(name.c_str(), "_gfortran_st_") || starts_with(name.c_str(), "_gfortran_transfer"))
    return "the loop does input or output";
  if (starts_with(name.c_str(), "_gfortran_"))
    return "a statement in the loop calls Fortran's run-time library";
  if (starts_with(name.c_str(), "__cxa_"))
    return "the loop handles an exception, or initializes a static variable";
  if (starts_with(name.c_str(), "GOMP_"))
    return "the loop holds an OpenMP construct";
  if (lang_GNU_Fortran() &&
      is_among(name, {"memcpy", "memmove", "memset", "malloc", "realloc", "free"}))
    return "the loop assigns or allocates a whole array or string";
  return nullptr;
}

bool is_number(tree type) {
  return INTEGRAL_TYPE_P(type) || SCALAR_FLOAT_TYPE_P(type);
}

// Such a function is likely to be arithmetic and nothing else.
bool maps_numbers(const gcall *call) {
  tree result = gimple_call_lhs(call);
  bool numbers = result && is_number(TREE_TYPE(result)) && gimple_call_num_args(call);
  for (unsigned i = 0; i < gimple_call_num_args(call); i++)
    numbers &= is_number(TREE_TYPE(gimple_call_arg(call, i)));
  return numbers;
}

const char *math_remedy(const std::string &name) {
  if (is_among(name, {"sqrt", "sqrtf"}))
    return flag_errno_math ? "build with -fno-math-errno; errno is then not set" : nullptr;
  bool in_glibc =
      is_among(name, {"sin", "sinf", "cos", "cosf", "exp", "expf", "log", "logf", "pow", "powf"});
  return in_glibc && !fast_math_flags_set_p(&global_options)
             ? "build with -ffast-math, which selects the vector version in glibc; this changes "
               "results"
             : nullptr;
}

const char *remedy_for(lo_arena *arena, const gcall *call, tree callee, const std::string &name) {
  if (starts_with(name.c_str(), "__mul") || starts_with(name.c_str(), "__div"))
    return "build with -fcx-limited-range; this changes results that overflow or are not finite";
  if (fndecl_built_in_p(callee))
    return math_remedy(name);
  if (DECL_IN_SYSTEM_HEADER(callee) || !maps_numbers(call))
    return nullptr;
  return lo_format(arena, "if '%s' is plain arithmetic, %s", name.c_str(),
                   DECL_EXTERNAL(callee) ? "define it inline in a header"
                                         : "give it __attribute__((always_inline))");
}

} // namespace

void explain_call(lo_arena *arena, const gcall *call, lo_cause &cause) {
  tree callee = gimple_call_fndecl(call), written = NULL_TREE;
  cause.position = position_of(user_location(call, &written));
  cause.remedy = nullptr;
  if (!callee && !written) {
    bool internal = gimple_call_internal_p(call);
    cause.detail = internal ? nullptr : "through a pointer";
    if (internal)
      cause.wording = "the loop uses a built-in operation that loopopt cannot put in vectors";
    else if (TREE_CODE(gimple_call_fn(call)) == OBJ_TYPE_REF)
      cause.wording = "the loop calls a virtual function";
    return;
  }
  std::string name = plain_name(callee ? callee : written);
  cause.remedy = callee ? remedy_for(arena, call, callee, name) : nullptr;
  // std::exp is exp, and std::complex's operators are best told by what they do.
  if (written && !cause.remedy)
    name = plain_name(written);
  cause.wording = construct_behind(name);
  cause.detail = cause.wording ? nullptr : lo_format(arena, "%s", name.c_str());
}

} // namespace loopopt
