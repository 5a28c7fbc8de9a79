// What becomes of a loaded value. Compiled code reads memory that the source does not, and which
// therefore need have no value.
#ifndef FERRY_CHECK_USES_H
#define FERRY_CHECK_USES_H

#include <llvm-c/Types.h>
#include <stdbool.h>

bool is_optimised(LLVMValueRef function);

// Whether it is masked, merged with other bits, and stored back.
bool sets_bit_field(LLVMValueRef load);

// Whether a condition decides if it is used at all.
bool may_be_dropped(LLVMValueRef load);

// The optimiser splits the copy of a struct into loads of its members and of its padding.
bool may_be_part_of_copy(LLVMValueRef load);

#endif
