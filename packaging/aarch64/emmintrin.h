// The streaming stores of SSE2, for hostrt/support/copying.c on aarch64.
#ifndef FERRY_AARCH64_EMMINTRIN_H
#define FERRY_AARCH64_EMMINTRIN_H

typedef long long __m128i __attribute__((vector_size(16), aligned(1), may_alias));

#define _mm_loadu_si128(from) (*(from))
#define _mm_stream_si128(to, value) __builtin_nontemporal_store(value, to)
#define _mm_sfence() __atomic_thread_fence(__ATOMIC_RELEASE)

#endif
