// With -g, Clang moves a region's body to a function of its own, and marks each pointer to a shared
// variable `noalias` there. Other threads do write to those, but the optimiser would keep their
// values in registers across locks and flushes.
#include "jit/values.h"
#include "plugin.h"

void allow_sharing(LLVMModuleRef module) {
  FOR_EACH_FUNCTION (function, module)
    if (LLVMGetLinkage(function) == LLVMInternalLinkage && strstr(name_of(function), "_debug__"))
      for (unsigned i = 1; i <= LLVMCountParams(function); i++)
        LLVMRemoveEnumAttributeAtIndex(function, i, attribute_kind("noalias"));
}
