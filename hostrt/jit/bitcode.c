#include "bitcode.h"

#include <llvm-c/BitReader.h>
#include <string.h>

static void note_diagnostic(LLVMDiagnosticInfoRef diagnostic, void *status) {
  if (LLVMGetDiagInfoSeverity(diagnostic) != LLVMDSError)
    return;
  char *text = LLVMGetDiagInfoDescription(diagnostic);
  *(struct status *)status = fail(STATUS_FAILED, "%s", text);
  LLVMDisposeMessage(text);
}

void catch_errors(LLVMContextRef context, struct status *status) {
  LLVMContextSetDiagnosticHandler(context, note_diagnostic, status);
}

struct status read_bitcode(LLVMContextRef context, struct bytes bitcode, LLVMModuleRef *module) {
  struct status status = OK;
  catch_errors(context, &status);
  LLVMMemoryBufferRef buffer =
      LLVMCreateMemoryBufferWithMemoryRangeCopy(bitcode.data, bitcode.size, "");
  LLVMParseBitcodeInContext2(context, buffer, module);
  LLVMDisposeMemoryBuffer(buffer);
  LLVMContextSetDiagnosticHandler(context, NULL, NULL);
  if (status.code != STATUS_OK)
    return fail(status.code, "its bitcode is damaged or from another Clang: %s", status.text);
  return OK;
}

const char *function_attribute(LLVMValueRef function, const char *key) {
  LLVMAttributeRef found =
      LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, key, strlen(key));
  unsigned length;
  return found ? LLVMGetStringAttributeValue(found, &length) : "";
}
