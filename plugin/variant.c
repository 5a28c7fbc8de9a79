// A kernel's variant for long loops is a copy that takes more for granted: the number of threads,
// and for a combined construct that its parameters do not alias, or else that its iterations are
// independent. The host launches it when that is true. A loop's stride is then a constant, so it
// unrolls and has several loads in flight.
#include "kernel.h"

enum {
  // A league of wide teams has few results to fold. Wider ones fit a processor's registers badly.
  REDUCTION_THREADS = 512,
  // Twice what the GPU's assembler would choose, since such teams fill only half a processor.
  REDUCTION_ROWS = 8,
  // A wider element takes several stores, which mixing would draw apart, at a fifth of the
  // bandwidth.
  WIDEST_MIXED = 8,
};

static bool is_used_only_by(LLVMValueRef value, LLVMValueRef kernel) {
  FOR_EACH_USE (use, value) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsAInstruction(user) ? function_of(user) != kernel
                                 : !LLVMIsAConstantExpr(user) || !is_used_only_by(user, kernel))
      return false;
  }
  return true;
}

// nvlink gives a team-shared variable of several kernels a place that other kernels lose too.
static LLVMValueRef clone_with_team_variables(LLVMValueRef kernel) {
  enum { TEAM_ADDRESS_SPACE = 3 };
  LLVMModuleRef module = LLVMGetGlobalParent(kernel);
  VECTOR(struct substitute) own = {0};
  FOR_EACH_GLOBAL (global, module) {
    if (LLVMGetPointerAddressSpace(LLVMTypeOf(global)) != TEAM_ADDRESS_SPACE ||
        LLVMGetLinkage(global) != LLVMInternalLinkage || !LLVMGetFirstUse(global) ||
        !is_used_only_by(global, kernel))
      continue;
    LLVMValueRef copy = LLVMAddGlobalInAddressSpace(module, LLVMGlobalGetValueType(global),
                                                    name_of(global), TEAM_ADDRESS_SPACE);
    LLVMSetInitializer(copy, LLVMGetInitializer(global));
    LLVMSetLinkage(copy, LLVMInternalLinkage);
    LLVMSetAlignment(copy, LLVMGetAlignment(global));
    PUSH(own, (struct substitute){global, copy});
  }
  LLVMValueRef clone = clone_function(kernel, own.at, own.count);
  free(own.at);
  return clone;
}

static LLVMValueRef copy_kernel(LLVMValueRef kernel, int threads,
                                struct ferry_kernel_facts *facts) {
  LLVMContextRef context = context_of(kernel);
  LLVMValueRef variant = clone_with_team_variables(kernel);
  name_after(variant, kernel, FERRY_VARIANT_SUFFIX);
  facts->variant_threads = threads;
  facts->variant_rows = 1;
  facts->most_iterations = UINT64_MAX;
  LLVMValueRef environment =
      add_companion(variant, FERRY_ENVIRONMENT_SUFFIX, bound_threads(variant, threads));
  LLVMValueRef init = only_call(variant, "__kmpc_target_init");
  LLVMSetOperand(init, 0, LLVMConstPointerCast(environment, LLVMTypeOf(LLVMGetOperand(init, 0))));

  LLVMBuilderRef builder = builder_before(init);
  LLVMValueRef number = LLVMConstInt(LLVMInt32TypeInContext(context), threads, false);
  call_runtime(builder, "__ferry_assume_threads", LLVMVoidTypeInContext(context), &number, 1);
  LLVMDisposeBuilder(builder);
  return variant;
}

// --- Combined constructs ---

// Narrower elements need more loads in flight for the same bandwidth.
static unsigned rows_at_once(const struct survey *survey, bool reduces) {
  unsigned rows = reduces ? REDUCTION_ROWS : FERRY_STREAMING_ROWS;
  return rows * MAX(sizeof(float) / (survey->widest_element ?: sizeof(float)), 1);
}

// Whether the runtime alone decides which iterations a team gets.
static bool has_default_distribution(LLVMValueRef kernel) {
  LLVMValueRef init = distribute_call(kernel), chunk = LLVMGetOperand(init, CHUNK);
  while (LLVMIsACastInst(chunk))
    chunk = LLVMGetOperand(chunk, 0);
  return is_constant(LLVMGetOperand(init, SCHEDULE), CLANG_DISTRIBUTE_CHUNKED) &&
         (is_constant(chunk, 0) ||
          starts_with(callee_name(chunk), "__kmpc_get_hardware_num_threads_in_block"));
}

void add_combined_variant(LLVMValueRef kernel, const struct survey *survey,
                          struct ferry_kernel_facts *facts) {
  bool reduces = setting_of(kernel, SETTING_REDUCTION_SIZE);
  int threads = reduces ? threads_or_bound(kernel, REDUCTION_THREADS)
                        : setting_of(kernel, SETTING_MAX_THREADS);
  if (survey->is_opaque || survey->instructions > MOST_INSTRUCTIONS || threads <= 0)
    return;
  LLVMValueRef original = LLVMGetOperand(survey->fork, FORK_REGION);
  bool can_separate = !survey->reads_elsewhere && !survey->writes_elsewhere;
  bool mixes = !reduces && !can_separate && (survey->reads || survey->reads_elsewhere) &&
               survey->widest_element <= WIDEST_MIXED && only_latch(original) &&
               has_default_distribution(kernel);
  if (!reduces && !mixes && !(can_separate && survey->reads))
    return;
  LLVMValueRef variant = copy_kernel(kernel, threads, facts);
  LLVMValueRef region = clone_function(original, NULL, 0), latch = only_latch(region);
  LLVMSetOperand(only_call(variant, FORK), FORK_REGION, region);
  if (finish_divisions(region, 32))
    facts->most_iterations = UINT32_MAX;
  if (latch) {
    facts->variant_rows = rows_at_once(survey, reduces);
    facts->mixes_iterations = mixes;
    (mixes ? ask_to_mix : ask_to_unroll)(latch, facts->variant_rows);
  }
  if (!can_separate)
    return;
  facts->reads = survey->reads;
  facts->writes = survey->writes;
  FOR_EACH_BIT (parameter, survey->reads | survey->writes)
    add_attribute(variant, parameter + 1, "noalias");
  FOR_EACH_BIT (parameter, survey->reads & ~survey->writes)
    add_attribute(variant, parameter + 1, "readonly");
}

// --- Regions inside a `distribute` loop ---

// Narrow teams spend less on barriers, and more of them run their sequential parts at once. Two
// warps still fill a processor. One does not, but a reduction's loop unrolls to make up for that,
// and then has nothing to pass between warps.
void add_nested_variant(LLVMValueRef kernel, const struct nest *nest,
                        struct ferry_kernel_facts *facts) {
  int warp = warp_size_of(kernel);
  int threads = threads_or_bound(kernel, nest->reductions == nest->regions ? warp : 2 * warp);
  if (!nest->minds_threads && nest->regions && nest->instructions <= MOST_INSTRUCTIONS &&
      threads > 0)
    copy_kernel(kernel, threads, facts);
}
