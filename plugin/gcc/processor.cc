// Finds out at run time which vectors the processor and the operating system support:
//
//     if (!loopopt.processor) loopopt.probe();  if (loopopt.processor & needs) ...
//
// The word is weak and hidden, so a program or library has one, reached with no relocation.  It
// changes only from 0 to what every thread would find.  The probe calls nothing, so the test needs
// no library, and works in constructors and ifunc resolvers.  It keeps every register, so GCC need
// not know of the call, and the caller pays no frame for it.
#include "compat.h"
#include "call.h"

namespace loopopt {
namespace {

// The red zone may be in use.
constexpr char CALL[] = "{leaq -128(%%rsp), %%rsp|lea rsp, [rsp-128]}\n\t"
                        "call loopopt.probe\n\t"
                        "{leaq 128(%%rsp), %%rsp|lea rsp, [rsp+128]}";

static_assert(LO_DISPATCH_AVX2 == 1 && LO_DISPATCH_AVX512 == 2, "the probe sets these bits");
constexpr char PROBE[] = R"(	.pushsection .text
	.att_syntax
	.macro loopopt.need bits, register
	movl	\register, %edx
	notl	%edx
	testl	$\bits, %edx
	jnz	.Lloopopt.probed
	.endm
	.type	loopopt.probe, @function
loopopt.probe:
	.irp register, rax, rbx, rcx, rdx, rsi, rdi
	pushq	%\register
	.endr
	movl	$0x100, %esi			# the answer, which is never 0
	xorl	%eax, %eax
	cpuid
	cmpl	$7, %eax
	jb	.Lloopopt.probed
	movl	$1, %eax
	cpuid
	loopopt.need 0x18180201, %ecx		# SSE3, SSSE3, SSE4.1, SSE4.2, OSXSAVE, AVX
	movl	%ecx, %edi
	movl	$7, %eax
	xorl	%ecx, %ecx
	cpuid
	loopopt.need 0x20, %ebx			# AVX2
	xorl	%ecx, %ecx
	xgetbv
	loopopt.need 0x06, %eax			# the system saves YMM registers
	orl	$1, %esi
	loopopt.need 0x1000, %edi		# FMA
	loopopt.need 0xd0030000, %ebx		# AVX-512 F, DQ, CD, BW, VL
	loopopt.need 0xe0, %eax			# the system saves ZMM and mask registers
	orl	$2, %esi
.Lloopopt.probed:
	movl	%esi, loopopt.processor(%rip)
	.irp register, rdi, rsi, rdx, rcx, rbx, rax
	popq	%\register
	.endr
	ret
	.size	loopopt.probe, .-loopopt.probe
	.popsection
)";

tree processor() {
  tree decl = external_variable("loopopt.processor", unsigned_type_node);
  DECL_VISIBILITY(decl) = VISIBILITY_HIDDEN;
  DECL_VISIBILITY_SPECIFIED(decl) = DECL_IGNORED_P(decl) = TREE_ADDRESSABLE(decl) = 1;
  return decl;
}

gasm *call_probe() {
  vec<tree, va_gc> *outputs = nullptr;
  vec_safe_push(
      outputs,
      build_tree_list(build_tree_list(NULL_TREE, build_string(sizeof "=m", "=m")), processor()));
  gasm *statement = gimple_build_asm_vec(CALL, nullptr, outputs, nullptr, nullptr);
  gimple_asm_set_volatile(statement, true);
  return statement;
}

} // namespace

tree test_processor(translator &t, unsigned needs) {
  tree zero = build_zero_cst(unsigned_type_node);
  basic_block known = t.block;
  t.branch(
      t.computed(EQ_EXPR, boolean_type_node, t.assigned(unsigned_type_node, processor()), zero),
      profile_probability::very_unlikely());
  t.append(call_probe());
  basic_block probed = t.block;
  t.block = t.new_block(known->count);
  translator::otherwise(known, t.block);
  make_single_succ_edge(probed, t.block, EDGE_FALLTHRU);
  tree found =
      t.computed(BIT_AND_EXPR, unsigned_type_node, t.assigned(unsigned_type_node, processor()),
                 build_int_cst(unsigned_type_node, needs));
  return t.computed(NE_EXPR, boolean_type_node, found, zero);
}

void define_processor_test() {
  tree decl = processor();
  if (!DECL_EXTERNAL(decl))
    return;
  DECL_EXTERNAL(decl) = 0;
  TREE_STATIC(decl) = DECL_WEAK(decl) = DECL_PRESERVE_P(decl) = 1;
  varpool_node::add(decl);
  fputs(PROBE, asm_out_file);
#ifdef TARGET_AVX512VL
  fputs(ix86_asm_dialect == ASM_INTEL ? "\t.intel_syntax noprefix\n" : "", asm_out_file);
#endif
}

} // namespace loopopt
