// An `i1` arrives with only its lowest bit defined, so it is taken as a byte and masked.
#include "builtins.h"
#include "amd_float.h"
#include "team.h"

#include <ferry/scalar/formats.h>
#include <math.h>
#include <stdatomic.h>
#include <string.h>

// --- Geometry and memory ---

static const struct launch *launch(void) { return this_lane->team->launch; }

// Threads and teams are numbered along x first. Most grids have only that, and need no division.
static uint32_t coordinate(uint32_t number, const uint32_t shape[3], int axis) {
  for (int i = 0; i < axis; i++)
    number /= shape[i];
  return number < shape[axis] ? number : number % shape[axis];
}

#define DEFINE_AXIS(name, axis)                                                                    \
  static uint32_t thread_count_##name(void) { return launch()->grid.thread_shape[axis]; }          \
  static uint32_t team_count_##name(void) { return launch()->grid.team_shape[axis]; }              \
  static uint32_t thread_number_##name(void) {                                                     \
    return coordinate(this_lane->thread, launch()->grid.thread_shape, axis);                       \
  }                                                                                                \
  static uint32_t team_number_##name(void) {                                                       \
    return coordinate(this_lane->team->number, launch()->grid.team_shape, axis);                   \
  }
DEFINE_AXIS(x, 0)
DEFINE_AXIS(y, 1)
DEFINE_AXIS(z, 2)

static uint32_t dynamic_shared_bytes(void) { return launch()->grid.shared_bytes; }
static uint32_t lane_number(void) { return this_lane->index; }
static uint32_t warp_size(void) { return launch()->kernel->warp_size; }
static uint32_t lds_id(void) { return launch()->kernel->lds_id; }
static const void *packet(void) { return &launch()->packet; }
static const void *hidden_arguments(void) { return &launch()->hidden_arguments; }

static char *shared_base(void) { return this_lane->team->shared; }
static char *private_base(void) { return this_lane->stack; }

static bool is_shared(uintptr_t address) {
  return address - (uintptr_t)shared_base() < team_shared_bytes(launch());
}

static bool is_private(uintptr_t address) {
  return address - (uintptr_t)private_base() < launch()->stack_bytes;
}

static bool is_global(uintptr_t address) { return !is_shared(address) && !is_private(address); }

// --- Control ---

static uint64_t read_clock(void) {
  this_lane->team->has_read_clock = true;
  return now_ns();
}

static void set_site(uint32_t site) { this_lane->site = site; }
static void nothing(void) {}
static void trap(void) { lane_fail(FAILURE_OTHER, "it executed a trap instruction"); }
static void amd_barrier(void) { lane_barrier(0, WHOLE_TEAM); }
static void aligned_barrier(uint32_t barrier) { lane_barrier(barrier % 16, WHOLE_TEAM); }
static void counted_barrier(uint32_t barrier, uint32_t threads) {
  lane_barrier(barrier % 16, threads);
}

static void unaligned_barrier(uint32_t barrier) {
  set_site(UINT32_MAX);
  aligned_barrier(barrier);
}

static void fence(void) {
  atomic_thread_fence(memory_order_seq_cst);
  lane_poll();
}

// --- Operations among the lanes of a warp ---

static uint32_t value_from(uint64_t group, uint32_t lane, uint32_t if_absent) {
  return group >> lane & 1 ? this_lane->warp->values[lane] : if_absent;
}

static uint64_t votes_of(uint64_t group) {
  uint64_t votes = 0;
  for (; group; group &= group - 1)
    votes |= this_lane->warp->values[__builtin_ctzll(group)] ? group & -group : 0;
  return votes;
}

// PTX leaves the value of a lane that does not take part undefined.
enum { UNDEFINED_VALUE = 0x7fbadbad };
enum shuffle { SHUFFLE_UP, SHUFFLE_DOWN, SHUFFLE_BUTTERFLY, SHUFFLE_INDEX };

// `limits` has the mask that selects a lane's segment in bits 8 to 12, and the segment's bound in
// bits 0 to 4. A lane whose source is beyond the bound keeps its value.
static uint32_t nvidia_shuffle(enum shuffle kind, uint32_t mask, uint32_t value, uint32_t operand,
                               uint32_t limits) {
  uint64_t group = lane_meet_mask(mask, value);
  int lane = (int)lane_number();
  int step = (int)(operand & 31);
  int segment_bits = (int)(limits >> 8 & 31);
  int bound = (lane & segment_bits) | ((int)limits & 31 & ~segment_bits);
  int source = kind == SHUFFLE_UP          ? lane - step
               : kind == SHUFFLE_DOWN      ? lane + step
               : kind == SHUFFLE_BUTTERFLY ? lane ^ step
                                           : (lane & segment_bits) | (step & ~segment_bits);
  bool is_inside = kind == SHUFFLE_UP ? source >= bound : source <= bound;
  return is_inside ? value_from(group, source, UNDEFINED_VALUE) : value;
}

#define DEFINE_SHUFFLE(name, kind)                                                                 \
  static uint32_t name(uint32_t mask, uint32_t value, uint32_t operand, uint32_t limits) {         \
    return nvidia_shuffle(kind, mask, value, operand, limits);                                     \
  }
DEFINE_SHUFFLE(shuffle_up, SHUFFLE_UP)
DEFINE_SHUFFLE(shuffle_down, SHUFFLE_DOWN)
DEFINE_SHUFFLE(shuffle_butterfly, SHUFFLE_BUTTERFLY)
DEFINE_SHUFFLE(shuffle_index, SHUFFLE_INDEX)

static uint64_t converged_lanes(void) { return lane_meet_converged(0); }

static void sync_warp(uint32_t mask) {
  this_lane->synchronises = true;
  lane_meet_mask(mask, 0);
  this_lane->synchronises = false;
}

static void sync_wave(void) {
  this_lane->synchronises = true;
  lane_meet_converged(0);
  this_lane->synchronises = false;
}

static uint32_t nvidia_ballot(uint32_t mask, uint8_t vote) {
  return votes_of(lane_meet_mask(mask, vote & 1));
}

static uint64_t amd_ballot(uint8_t vote) { return votes_of(lane_meet_converged(vote & 1)); }

static uint32_t amd_permute(uint32_t byte_address, uint32_t value) {
  return value_from(lane_meet_converged(value), byte_address / 4 % warp_size(), 0);
}

static uint64_t amd_first_lane(uint64_t value) {
  uint64_t group = lane_meet_converged(value);
  return this_lane->warp->values[__builtin_ctzll(group)];
}

static uint32_t count_below(uint64_t mask, uint32_t sum) {
  return sum + __builtin_popcountll(mask & ((1ull << lane_number()) - 1));
}
static uint32_t count_below_low(uint32_t mask, uint32_t sum) { return count_below(mask, sum); }
static uint32_t count_below_high(uint32_t mask, uint32_t sum) {
  return count_below((uint64_t)mask << 32, sum);
}

// --- Arithmetic, beyond that in ptx_float.c ---

static uint32_t low_word(double x) { return __builtin_bit_cast(uint64_t, x); }
static uint32_t high_word(double x) { return __builtin_bit_cast(uint64_t, x) >> 32; }
static double from_words(uint32_t low, uint32_t high) {
  return __builtin_bit_cast(double, (uint64_t)high << 32 | low);
}

#define DEFINE_HIGH_PRODUCT(name, type, wide)                                                      \
  static type name(type a, type b) { return (wide)a * b >> 8 * sizeof a; }
DEFINE_HIGH_PRODUCT(high_product_i32, int32_t, int64_t)
DEFINE_HIGH_PRODUCT(high_product_u32, uint32_t, uint64_t)
DEFINE_HIGH_PRODUCT(high_product_i64, int64_t, __int128)
DEFINE_HIGH_PRODUCT(high_product_u64, uint64_t, unsigned __int128)

// Each nibble of `selectors` picks one of eight bytes, or with its top bit that byte's sign.
static uint32_t permute_bytes(uint32_t low, uint32_t high, uint32_t selectors) {
  uint32_t result = 0;
  for (int i = 0; i < 4; i++, selectors >>= 4) {
    uint8_t byte = ((uint64_t)high << 32 | low) >> 8 * (selectors & 7);
    result |= (uint32_t)(selectors & 8 ? (byte >> 7) * 0xff : byte) << 8 * i;
  }
  return result;
}

static float reciprocal(float x) { return 1 / x; }
static float reciprocal_root(float x) { return 1 / sqrtf(x); }

// Only the result's register matters, which is that of a half.
static _Float16 to_bfloat16(float x) {
  return __builtin_bit_cast(_Float16, ferry_float_to_bfloat16(x));
}

#define PLAIN(name, function) {name, (void *)(function), false}
#define CONVERGED(name, function) {name, (void *)(function), true}
#define EACH_AXIS(name, function)                                                                  \
  PLAIN(name ".x", function##_x), PLAIN(name ".y", function##_y), PLAIN(name ".z", function##_z)

const struct builtin builtins[] = {
    PLAIN(BUILTIN_SHARED_BASE, shared_base),
    PLAIN(BUILTIN_PRIVATE_BASE, private_base),
    PLAIN(BUILTIN_POLL, lane_poll),
    PLAIN(BUILTIN_YIELD, lane_yield),
    PLAIN(BUILTIN_SITE, set_site),
    PLAIN(BUILTIN_ENTER, lane_enter),
    PLAIN(BUILTIN_LEAVE, lane_leave),
    PLAIN("sim.trap", trap),
    PLAIN("sim.readsteadycounter", read_clock),
    PLAIN("__truncsfbf2", to_bfloat16), // code generation calls it, and libgcc 12 lacks it

    EACH_AXIS("sim.nvvm.read.ptx.sreg.tid", thread_number),
    EACH_AXIS("sim.nvvm.read.ptx.sreg.ntid", thread_count),
    EACH_AXIS("sim.nvvm.read.ptx.sreg.ctaid", team_number),
    EACH_AXIS("sim.nvvm.read.ptx.sreg.nctaid", team_count),
    PLAIN("sim.nvvm.read.ptx.sreg.dynamic_smem_size", dynamic_shared_bytes),
    PLAIN("sim.nvvm.read.ptx.sreg.laneid", lane_number),
    PLAIN("sim.nvvm.read.ptx.sreg.warpsize", warp_size),
    PLAIN("sim.nvvm.isspacep.shared", is_shared),
    PLAIN("sim.nvvm.isspacep.local", is_private),
    PLAIN("sim.nvvm.isspacep.global", is_global),
    PLAIN("sim.nvvm.exit", lane_exit),
    PLAIN("sim.nvvm.nanosleep", lane_yield),
    PLAIN("sim.nvvm.membar.cta", fence),
    PLAIN("sim.nvvm.membar.gl", fence),
    PLAIN("sim.nvvm.membar.sys", fence),
    CONVERGED("sim.nvvm.barrier.cta.sync.aligned.all", aligned_barrier),
    PLAIN("sim.nvvm.barrier.cta.sync.all", unaligned_barrier),
    PLAIN("sim.nvvm.barrier.cta.sync.count", counted_barrier),
    PLAIN("sim.nvvm.bar.warp.sync", sync_warp),
    PLAIN("sim.nvvm.vote.ballot.sync", nvidia_ballot),
    PLAIN("sim.nvvm.shfl.sync.up.i32", shuffle_up),
    PLAIN("sim.nvvm.shfl.sync.down.i32", shuffle_down),
    PLAIN("sim.nvvm.shfl.sync.bfly.i32", shuffle_butterfly),
    PLAIN("sim.nvvm.shfl.sync.idx.i32", shuffle_index),
    CONVERGED("sim.nvvm.activemask", converged_lanes),
    PLAIN("sim.nvvm.d2i.lo", low_word),
    PLAIN("sim.nvvm.d2i.hi", high_word),
    PLAIN("sim.nvvm.lohi.i2d", from_words),
    PLAIN("sim.nvvm.mulhi.i", high_product_i32),
    PLAIN("sim.nvvm.mulhi.ui", high_product_u32),
    PLAIN("sim.nvvm.mulhi.ll", high_product_i64),
    PLAIN("sim.nvvm.mulhi.ull", high_product_u64),
    PLAIN("sim.nvvm.prmt", permute_bytes),

    EACH_AXIS("sim.amdgcn.workitem.id", thread_number),
    EACH_AXIS("sim.amdgcn.workgroup.id", team_number),
    PLAIN("sim.amdgcn.wavefrontsize", warp_size),
    PLAIN("sim.amdgcn.dispatch.ptr", packet),
    PLAIN("sim.amdgcn.implicitarg.ptr", hidden_arguments),
    PLAIN("sim.amdgcn.lds.kernel.id", lds_id),
    PLAIN("sim.amdgcn.mbcnt.lo", count_below_low),
    PLAIN("sim.amdgcn.mbcnt.hi", count_below_high),
    PLAIN("sim.amdgcn.is.shared", is_shared),
    PLAIN("sim.amdgcn.is.private", is_private),
    PLAIN("sim.amdgcn.endpgm", lane_exit),
    PLAIN("sim.amdgcn.s.sleep", lane_yield),
    PLAIN("sim.amdgcn.s.waitcnt", nothing),
    CONVERGED("sim.amdgcn.s.barrier", amd_barrier),
    CONVERGED("sim.amdgcn.wave.barrier", sync_wave),
    CONVERGED("sim.amdgcn.ballot.i32", amd_ballot),
    CONVERGED("sim.amdgcn.ballot.i64", amd_ballot),
    CONVERGED("sim.amdgcn.ds.bpermute", amd_permute),
    CONVERGED("sim.amdgcn.readfirstlane.i32", amd_first_lane),
    CONVERGED("sim.amdgcn.readfirstlane.i64", amd_first_lane),
    PLAIN("sim.amdgcn.exp2.f32", exp2f),
    PLAIN("sim.amdgcn.log.f32", log2f),
    PLAIN("sim.amdgcn.rcp.f32", reciprocal),
    PLAIN("sim.amdgcn.rsq.f32", reciprocal_root),
    PLAIN("sim.amdgcn.sqrt.f32", sqrtf),
    PLAIN("sim.amdgcn.rcp.f64", amd_reciprocal),
    PLAIN("sim.amdgcn.rsq.f64", amd_reciprocal_root),
    PLAIN("sim.amdgcn.frexp.mant.f32", amd_mantissa_f32),
    PLAIN("sim.amdgcn.frexp.mant.f64", amd_mantissa_f64),
    PLAIN("sim.amdgcn.frexp.exp.i32.f32", amd_exponent_f32),
    PLAIN("sim.amdgcn.frexp.exp.i32.f64", amd_exponent_f64),
    PLAIN("sim.amdgcn.fract.f32", amd_fraction_f32),
    PLAIN("sim.amdgcn.fract.f64", amd_fraction_f64),
    PLAIN("sim.amdgcn.fmed3.f32", amd_median),
    PLAIN("sim.amdgcn.trig.preop.f64", amd_two_over_pi),
};
const size_t builtin_count = COUNT_OF(builtins);

const struct builtin *find_builtin(const char *name) {
  if (strncmp(name, "llvm.", strlen("llvm.")) != 0 && strncmp(name, "sim.", strlen("sim.")) != 0)
    return NULL;
  for (size_t i = 0; i < builtin_count; i++)
    if (strcmp(strchr(name, '.'), strchrnul(builtins[i].name, '.')) == 0)
      return &builtins[i];
  return NULL;
}
