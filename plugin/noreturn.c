// ptxas lets a `.noreturn` function overwrite the registers that a warp's lanes share. The other
// lanes run on whenever it yields, as a failed assertion does while it prints, and may then loop
// for ever. So no function is left to say that it does not return.
#include "jit/values.h"
#include "plugin.h"

void forget_noreturn(LLVMModuleRef module) {
  unsigned kind = attribute_kind("noreturn");
  FOR_EACH_FUNCTION (function, module) {
    if (LLVMGetIntrinsicID(function))
      continue;
    LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, kind);
    FOR_EACH_INSTRUCTION (call, function)
      if (LLVMIsACallInst(call))
        LLVMRemoveCallSiteEnumAttribute(call, LLVMAttributeFunctionIndex, kind);
  }
}
