// Flang's debug information is invalid in some reductions, and the other steps move code between
// functions. So it is made anew, with nothing but each instruction's file and line.
#include "adapt.h"

#include <llvm-c/DebugInfo.h>

// The C interface has no name for it. ptxas takes no more than this for optimised code.
#define DIRECTIVES_ONLY ((LLVMDWARFEmissionKind)3)

struct position {
  LLVMMetadataRef file; // NULL if there is none
  unsigned line;
};

static struct position position_of(LLVMValueRef instruction) {
  LLVMMetadataRef location = LLVMInstructionGetDebugLoc(instruction);
  return location ? (struct position){LLVMDIScopeGetFile(LLVMDILocationGetScope(location)),
                                      LLVMDILocationGetLine(location)}
                  : (struct position){0};
}

// `positions` are those of its instructions. Returns the next function's.
static const struct position *describe_function(struct adapter *adapter, LLVMDIBuilderRef builder,
                                                LLVMValueRef function,
                                                const struct position *positions) {
  struct position first = {0};
  const struct position *end = positions;
  FOR_EACH_INSTRUCTION (instruction, function) {
    first = first.file ? first : *end;
    end++;
  }
  if (!first.file)
    return end;
  const char *name = name_of(function);
  LLVMMetadataRef subprogram = LLVMDIBuilderCreateFunction(
      builder, first.file, name, strlen(name), "", 0, first.file, first.line,
      LLVMDIBuilderCreateSubroutineType(builder, first.file, NULL, 0, LLVMDIFlagZero), true, true,
      first.line, LLVMDIFlagZero, true);
  LLVMSetSubprogram(function, subprogram);
  FOR_EACH_INSTRUCTION (instruction, function) {
    struct position own = *positions++;
    LLVMMetadataRef scope =
        own.file && own.file != first.file
            ? LLVMDIBuilderCreateLexicalBlockFile(builder, subprogram, own.file, 0)
            : subprogram;
    LLVMInstructionSetDebugLoc(
        instruction, LLVMDIBuilderCreateDebugLocation(adapter->context, own.line, 0, scope, NULL));
  }
  return end;
}

void keep_only_lines(struct adapter *adapter) {
  VECTOR(struct position) positions = {0};
  LLVMMetadataRef file = NULL;
  FOR_EACH_FUNCTION (function, adapter->module)
    FOR_EACH_INSTRUCTION (instruction, function) {
      PUSH(positions, position_of(instruction));
      file = file ?: position_of(instruction).file;
    }
  LLVMStripModuleDebugInfo(adapter->module);
  if (file) {
    LLVMDIBuilderRef builder = LLVMCreateDIBuilder(adapter->module);
    LLVMDIBuilderCreateCompileUnit(builder, LLVMDWARFSourceLanguageFortran95, file, "", 0, true, "",
                                   0, 0, "", 0, DIRECTIVES_ONLY, 0, false, false, "", 0, "", 0);
    const struct position *next = positions.at;
    FOR_EACH_FUNCTION (function, adapter->module)
      next = describe_function(adapter, builder, function, next);
    LLVMDIBuilderFinalize(builder);
    LLVMDisposeDIBuilder(builder);
  }
  free(positions.at);
}
