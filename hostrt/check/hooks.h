// What instrumented code calls, on the stack of the running lane. A `tag` is a site of sites.h
// together with these bits.
#ifndef FERRY_CHECK_HOOKS_H
#define FERRY_CHECK_HOOKS_H

#include <stddef.h>
#include <stdint.h>

enum tag {
  TAG_SITE = (1 << 22) - 1,
  TAG_PARTIAL = 1 << 22,  // a read that may be of the padding or an unset member of a struct
  TAG_RECURSES = 1 << 23, // a call that is part of a cycle
  TAG_READS = 1 << 24,
  TAG_WRITES = 1 << 25,
  TAG_ATOMIC = 1 << 26,
  TAG_RELEASES = 1 << 27, // an atomic write that needs no fence before it
  TAG_UNLOCKS = 1 << 28,
  TAG_MERGES = 1 << 29, // a read of the bits around a bit-field, which need have no value
  TAG_MOVES = 1 << 30,  // a copy onto its own source, which the checker must not store ahead
};

// Each goes before its access, but the last of these, which goes after an atomic read.
void hook_read(uintptr_t address, uint32_t tag, size_t size);
void hook_copy(uintptr_t address, uint32_t tag, uintptr_t source, size_t size);
void hook_fill(uintptr_t address, uint32_t tag, uint64_t byte, size_t size);
void hook_atomic(uintptr_t address, uint32_t tag, uint64_t stored, size_t size);
void hook_acquire(uintptr_t address, uint32_t tag);

// For a read that the source may not make. It is not checked, but does count as taking a result.
void hook_glance(uintptr_t address, uint32_t tag, size_t size);

// Faster ones for sizes of 1, 2, 4 and 8; NULL for any other. They take the address and the tag,
// and the second then the value.
void *hook_for_read(size_t size);
void *hook_for_write(size_t size);

// Before a fence, and before a call. These ignore the address.
void hook_fence(uintptr_t address, uint32_t tag);
void hook_call(uintptr_t address, uint32_t tag);

#endif
