// Puts the passes of plugin.h into LLVM's pipelines.
#include "plugin.h"

#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>
#include <llvm/Transforms/IPO/GlobalDCE.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace {

template <void run_on(LLVMModuleRef)> struct OnDevice : PassInfoMixin<OnDevice<run_on>> {
  PreservedAnalyses run(Module &module, ModuleAnalysisManager &) {
    if (!module.getModuleFlag("openmp-device"))
      return PreservedAnalyses::all();
    run_on(wrap(&module));
    return PreservedAnalyses::none();
  }
};

template <int run_on(LLVMValueRef)> struct OnKernel : PassInfoMixin<OnKernel<run_on>> {
  PreservedAnalyses run(Function &function, FunctionAnalysisManager &) {
    return function.hasKernelCallingConv() && run_on(wrap(&function)) ? PreservedAnalyses::none()
                                                                      : PreservedAnalyses::all();
  }
};

void add_passes(PassBuilder &builder) {
  builder.registerPipelineStartEPCallback([](ModulePassManager &passes, OptimizationLevel level) {
    passes.addPass(OnDevice<request_lookup>());
    passes.addPass(OnDevice<allow_sharing>());
    passes.addPass(OnDevice<align_private_copies>());
    if (level != OptimizationLevel::O0)
      passes.addPass(OnDevice<simplify_loops>());
  });
  builder.registerOptimizerLastEPCallback(
      [](ModulePassManager &passes, OptimizationLevel level, ThinOrFullLTOPhase) {
        if (level != OptimizationLevel::O0)
          passes.addPass(OnDevice<specialise_kernels>());
      });
  builder.registerFullLinkTimeOptimizationEarlyEPCallback(
      [](ModulePassManager &passes, OptimizationLevel) {
        passes.addPass(OnDevice<drop_stray_facts>());
      });
  builder.registerFullLinkTimeOptimizationLastEPCallback(
      [](ModulePassManager &passes, OptimizationLevel) {
        passes.addPass(OnDevice<translate_indirect_calls>());
        passes.addPass(OnDevice<forget_noreturn>());
        passes.addPass(OnDevice<trim_environments>());
        passes.addPass(GlobalDCEPass());
      });
  builder.registerPeepholeEPCallback([](FunctionPassManager &passes, OptimizationLevel) {
    passes.addPass(OnKernel<privatise_state>());
  });
  builder.registerVectorizerStartEPCallback([](FunctionPassManager &passes, OptimizationLevel) {
    passes.addPass(OnKernel<mix_iterations>());
  });
}

} // namespace

LLVMValueRef clone_function(LLVMValueRef function, const substitute *substitutes, size_t count) {
  ValueToValueMapTy copies;
  for (auto [from, to] : ArrayRef(substitutes, count))
    copies[unwrap(from)] = unwrap(to);
  return wrap(CloneFunction(unwrap<Function>(function), copies));
}

LLVMValueRef new_access_group(LLVMContextRef context) {
  return LLVMMetadataAsValue(context, wrap(MDNode::getDistinct(*unwrap(context), {})));
}

extern "C" __attribute__((visibility("default"))) PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "Ferry", "", add_passes};
}
