// A GPU's code generator turns the lists of global constructors and destructors into two kernels.
// Bitcode still has the lists, so the simulator makes the kernels, under nvptx's names.
#include "rewrite.h"

struct structor {
  uint64_t priority;
  unsigned position;
  LLVMValueRef function;
};

static int compare_structors(const void *a, const void *b) {
  const struct structor *first = a, *second = b;
  if (first->priority != second->priority)
    return first->priority < second->priority ? -1 : 1;
  return (first->position > second->position) - (first->position < second->position);
}

static void add_kernel_for(struct rewriter *rewriter, const char *list_name,
                           const char *kernel_name, bool is_reversed) {
  LLVMValueRef list = LLVMGetNamedGlobal(rewriter->module, list_name);
  if (!list)
    return;
  unsigned count = LLVMGetArrayLength2(LLVMGlobalGetValueType(list));
  struct structor structors[count + 1];
  for (unsigned i = 0; i < count; i++) {
    LLVMValueRef element = LLVMGetAggregateElement(LLVMGetInitializer(list), i);
    structors[i] = (struct structor){LLVMConstIntGetZExtValue(LLVMGetAggregateElement(element, 0)),
                                     i, LLVMGetAggregateElement(element, 1)};
  }
  LLVMDeleteGlobal(list);
  if (!count)
    return;
  qsort(structors, count, sizeof *structors, compare_structors);

  LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(rewriter->context), NULL, 0, false);
  LLVMValueRef kernel = LLVMAddFunction(rewriter->module, kernel_name, type);
  LLVMSetFunctionCallConv(kernel, LLVMPTXKernelCallConv);
  LLVMPositionBuilderAtEnd(rewriter->builder,
                           LLVMAppendBasicBlockInContext(rewriter->context, kernel, ""));
  for (unsigned i = 0; i < count; i++)
    LLVMBuildCall2(rewriter->builder, type, structors[is_reversed ? count - 1 - i : i].function,
                   NULL, 0, "");
  LLVMBuildRetVoid(rewriter->builder);
}

void add_constructor_kernels(struct rewriter *rewriter) {
  add_kernel_for(rewriter, "llvm.global_ctors", "nvptx$device$init", false);
  add_kernel_for(rewriter, "llvm.global_dtors", "nvptx$device$fini", true);
}
