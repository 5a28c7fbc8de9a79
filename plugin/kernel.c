// Specialises each kernel, and leaves its facts for the host.
#include "kernel.h"

void set_attribute(LLVMValueRef kernel, const char *name, const char *text) {
  LLVMAddAttributeAtIndex(
      kernel, LLVMAttributeFunctionIndex,
      LLVMCreateStringAttribute(context_of(kernel), name, strlen(name), text, strlen(text)));
}

LLVMValueRef add_companion(LLVMValueRef kernel, const char *suffix, LLVMValueRef contents) {
  LLVMValueRef model = environment_of(kernel);
  LLVMValueRef companion =
      LLVMAddGlobalInAddressSpace(LLVMGetGlobalParent(kernel), LLVMTypeOf(contents), "",
                                  LLVMGetPointerAddressSpace(LLVMTypeOf(model)));
  name_after(companion, kernel, suffix);
  LLVMSetInitializer(companion, contents);
  LLVMSetGlobalConstant(companion, true);
  LLVMSetLinkage(companion, LLVMGetLinkage(model));
  LLVMSetVisibility(companion, LLVMGetVisibility(model));
  return companion;
}

// Several files may have a template's kernel. The linker can keep one that has no facts, say from a
// file built at -O0, beside another's facts. So a kernel says that it has some.
#define HAS_FACTS "ferry-has-facts"

// Clang's driver may optimise a file's bitcode once more on its way to the linker.
#define IS_SPECIALISED "ferry-specialised"

static bool has_mark(LLVMValueRef kernel, const char *mark) {
  return LLVMGetStringAttributeAtIndex(kernel, LLVMAttributeFunctionIndex, mark, strlen(mark));
}

static void add_facts(LLVMValueRef kernel, const struct ferry_kernel_facts *facts) {
  add_companion(
      kernel, FERRY_FACTS_SUFFIX,
      LLVMConstStringInContext2(context_of(kernel), (const char *)facts, sizeof *facts, true));
  set_attribute(kernel, HAS_FACTS, "");
}

void drop_stray_facts(LLVMModuleRef module) {
  FOR_EACH_GLOBAL (facts, module) {
    const char *name = name_of(facts);
    if (!ends_with(name, FERRY_FACTS_SUFFIX))
      continue;
    size_t stem = strlen(name) - strlen(FERRY_FACTS_SUFFIX);
    LLVMValueRef kernel = LLVMGetNamedFunctionWithLength(module, name, stem);
    if (kernel && environment_of(kernel) && !has_mark(kernel, HAS_FACTS))
      LLVMSetInitializer(facts, LLVMConstNull(LLVMGlobalGetValueType(facts)));
  }
}

static void specialise_spmd(LLVMValueRef kernel, bool distributes,
                            struct ferry_kernel_facts *facts) {
  struct survey survey = survey_kernel(kernel);
  facts->is_plain = !survey.is_opaque;
  facts->results = find_results(kernel);
  survey.reads &= ~facts->results;
  survey.writes &= ~facts->results;
  reroute_results(kernel, facts->results,
                  survey.is_opaque || survey.writes || survey.writes_elsewhere);
  if (!distributes)
    return;
  facts->is_heavy = has_heavy_iterations(kernel);
  add_combined_variant(kernel, &survey, facts);
}

static void specialise_nest(LLVMValueRef kernel, bool distributes,
                            struct ferry_kernel_facts *facts) {
  struct nest nest = survey_nest(kernel);
  narrow_team(kernel, &nest);
  if (distributes)
    add_nested_variant(kernel, &nest, facts);
}

static void specialise(LLVMValueRef kernel) {
  set_attribute(kernel, IS_SPECIALISED, "");
  struct ferry_kernel_facts facts = {0};
  bool distributes = distribute_call(kernel);
  if (setting_of(kernel, SETTING_MODE) == FERRY_MODE_SPMD)
    specialise_spmd(kernel, distributes, &facts);
  else if (setting_of(kernel, SETTING_MODE) == FERRY_MODE_GENERIC_SPMD)
    specialise_nest(kernel, distributes, &facts);
  if (facts.is_plain || facts.results || facts.is_heavy || facts.variant_threads)
    add_facts(kernel, &facts);
}

void specialise_kernels(LLVMModuleRef module) {
  enum { MOST_PARAMETERS = 64 };
  VECTOR(LLVMValueRef) kernels = {0};
  FOR_EACH_FUNCTION (function, module)
    if (LLVMCountParams(function) <= MOST_PARAMETERS && environment_of(function) &&
        !has_mark(function, IS_SPECIALISED))
      PUSH(kernels, function);
  FOR_EACH (kernel, kernels)
    specialise(*kernel);
  free((void *)kernels.at);
  FOR_EACH_FUNCTION (function, module)
    finish_divisions(function, 64);
}
