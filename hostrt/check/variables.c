#include "instrument.h"
#include "jit/values.h"
#include "objects.h"
#include "sites.h"

#define LIST_SYMBOL "check.variables"

// The list ends with an entry of size 0.
struct entry {
  uintptr_t address;
  size_t size;
  const char *name;
};

// Wider gaps catch more, but unless a variable is all zeros they are compiled along with it.
static size_t gap_after(size_t size) { return MIN(MAX(size, 32), 4 * KIB); }

static LLVMValueRef widen(LLVMValueRef global, size_t size) {
  LLVMContextRef context = context_of(global);
  LLVMValueRef members[] = {
      LLVMGetInitializer(global),
      LLVMConstNull(LLVMArrayType2(LLVMInt8TypeInContext(context), gap_after(size)))};
  LLVMValueRef contents = LLVMConstStructInContext(context, members, COUNT_OF(members), false);
  LLVMValueRef wide =
      LLVMAddGlobalInAddressSpace(LLVMGetGlobalParent(global), LLVMTypeOf(contents), "",
                                  LLVMGetPointerAddressSpace(LLVMTypeOf(global)));
  LLVMSetInitializer(wide, contents);
  LLVMSetLinkage(wide, LLVMGetLinkage(global));
  LLVMSetVisibility(wide, LLVMGetVisibility(global));
  LLVMSetGlobalConstant(wide, LLVMIsGlobalConstant(global));
  LLVMSetAlignment(wide, MAX(LLVMPreferredAlignmentOfGlobal(layout_of(global), global), 8));
  char *name = allocated(strdup(name_of(global)));
  LLVMReplaceAllUsesWith(global, wide);
  LLVMDeleteGlobal(global);
  LLVMSetValueName2(wide, name, strlen(name));
  free(name);
  return wide;
}

void instrument_variables(struct rewriter *rewriter) {
  LLVMTypeRef i64 = LLVMInt64TypeInContext(rewriter->context);
  VECTOR(LLVMValueRef) globals = {0}, words = {0};
  FOR_EACH_GLOBAL (global, rewriter->module)
    if (!LLVMIsDeclaration(global) && !starts_with(name_of(global), "llvm."))
      PUSH(globals, global);
  FOR_EACH (global, globals) {
    size_t size = LLVMABISizeOfType(layout_of(*global), LLVMGlobalGetValueType(*global));
    if (!size)
      continue;
    const char *name = global_name(*global);
    PUSH(words, LLVMConstPtrToInt(widen(*global, size), i64));
    PUSH(words, LLVMConstInt(i64, size, false));
    PUSH(words, LLVMConstInt(i64, (uintptr_t)name, false));
  }
  for (size_t i = 0; i < sizeof(struct entry) / sizeof(uint64_t); i++)
    PUSH(words, LLVMConstNull(i64));
  LLVMValueRef contents = LLVMConstArray2(i64, words.at, words.count);
  LLVMSetInitializer(LLVMAddGlobal(rewriter->module, LLVMTypeOf(contents), LIST_SYMBOL), contents);
  free((void *)globals.at);
  free((void *)words.at);
}

struct status variables_add(const struct program *program) {
  const struct entry *entry;
  TRY(program_address(program, LIST_SYMBOL, (void **)&entry));
  for (; entry->size; entry++)
    objects_add_variable((struct range){entry->address, entry->address + entry->size},
                         gap_after(entry->size), entry->name);
  return OK;
}

void variables_remove(const struct program *program) {
  const struct entry *entry;
  if (program_address(program, LIST_SYMBOL, (void **)&entry).code == STATUS_OK)
    for (; entry->size; entry++)
      objects_remove_variable(entry->address);
}
