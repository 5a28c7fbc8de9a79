// What a kernel and its regions do.
#include "kernel.h"

enum { FIRST_CAPTURE = 2 }; // among a region's parameters

// The runtime's calls in a plain combined construct. None lets the program's threads communicate,
// or tells them how many they are.
static bool is_routine(const char *name) {
  static const char *const prefixes[] = {"__kmpc_target_",
                                         "__kmpc_global_thread_num",
                                         "__kmpc_get_hardware_num_threads_in_block",
                                         "__kmpc_distribute_static_",
                                         "__kmpc_for_static_",
                                         "__kmpc_nvptx_",
                                         "__kmpc_barrier",
                                         "__kmpc_reduction_get_fixed_buffer"};
  for (size_t i = 0; i < COUNT_OF(prefixes); i++)
    if (starts_with(name, prefixes[i]))
      return true;
  return false;
}

bool is_unusual(LLVMValueRef instruction) {
  LLVMOpcode opcode = opcode_of(instruction);
  return opcode == LLVMInvoke || opcode == LLVMCallBr || opcode == LLVMVAArg ||
         opcode == LLVMFence || opcode == LLVMAtomicRMW || opcode == LLVMAtomicCmpXchg;
}

bool is_harmless(LLVMValueRef call) {
  const char *name = callee_name(call);
  if (starts_with(name, "llvm.lifetime.") || starts_with(name, "llvm.assume") ||
      starts_with(name, "llvm.experimental.noalias."))
    return true;
  LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(call));
  if (!callee || starts_with(name, "omp") || strstr(name, ".sreg.") ||
      strstr(name, "amdgcn.work") ||
      LLVMGetEnumAttributeAtIndex(callee, LLVMAttributeFunctionIndex, attribute_kind("convergent")))
    return false;
  LLVMAttributeRef memory =
      LLVMGetEnumAttributeAtIndex(callee, LLVMAttributeFunctionIndex, attribute_kind("memory"));
  return memory && LLVMGetEnumAttributeValue(memory) == 0;
}

// What the kernel passes for one of its region's parameters; NULL if that is not plain to see.
static LLVMValueRef captured(LLVMValueRef fork, int parameter) {
  LLVMValueRef kernel = function_of(fork), value = NULL;
  LLVMValueRef captures = place_of(LLVMGetOperand(fork, FORK_CAPTURES), layout_of(kernel)).base;
  FOR_EACH_INSTRUCTION (store, kernel) {
    struct place place = place_accessed(store);
    if (place.base != captures || !LLVMIsAStoreInst(store) ||
        place.offset != (parameter - FIRST_CAPTURE) * (int64_t)sizeof(uint64_t))
      continue;
    if (value || place.stride)
      return NULL;
    value = place_of(LLVMGetOperand(store, 0), layout_of(kernel)).base;
  }
  return value;
}

static void note_access(struct survey *survey, LLVMValueRef access, int operand, bool is_store) {
  struct place place = place_of(LLVMGetOperand(access, operand), layout_of(function_of(access)));
  LLVMValueRef base = place.base;
  if (place.stride)
    survey->widest_element =
        MAX(survey->widest_element,
            MAX(place.stride, LLVMIsACallInst(access) ? UINT64_MAX : bytes_accessed(access)));
  int parameter = parameter_index(base);
  if (parameter >= 0 && function_of(access) != function_of(survey->fork)) {
    if (parameter < FIRST_CAPTURE)
      return;
    base = captured(survey->fork, parameter);
    parameter = parameter_index(base);
  }
  if (parameter >= 0)
    *(is_store ? &survey->writes : &survey->reads) |= 1ull << parameter;
  else if (!base || !(LLVMIsAAllocaInst(base) ||
                      (LLVMIsAGlobalVariable(base) && LLVMIsGlobalConstant(base))))
    *(is_store ? &survey->writes_elsewhere : &survey->reads_elsewhere) = true;
}

// A call that copies or fills memory, as for a firstprivate object.
static bool note_copy(struct survey *survey, LLVMValueRef call) {
  const char *name = callee_name(call);
  bool copies = starts_with(name, "llvm.memcpy.p") || starts_with(name, "llvm.memmove.p");
  if (!(copies || starts_with(name, "llvm.memset.p")) || !is_constant(LLVMGetOperand(call, 3), 0))
    return false;
  note_access(survey, call, 0, true);
  if (copies)
    note_access(survey, call, 1, false);
  return true;
}

static void note_function(struct survey *survey, LLVMValueRef function) {
  FOR_EACH_INSTRUCTION (instruction, function) {
    survey->instructions++;
    if (pointer_operand(instruction) >= 0 && is_plain(instruction))
      note_access(survey, instruction, pointer_operand(instruction), LLVMIsAStoreInst(instruction));
    else if (LLVMIsACallInst(instruction))
      survey->is_opaque |= instruction != survey->fork && !is_routine(callee_name(instruction)) &&
                           !is_harmless(instruction) && !note_copy(survey, instruction);
    else
      survey->is_opaque |= pointer_operand(instruction) >= 0 || is_unusual(instruction);
  }
}

static bool takes_whole_team(LLVMValueRef fork) {
  return is_constant(LLVMGetOperand(fork, FORK_CONDITION), 1) &&
         is_constant(LLVMGetOperand(fork, FORK_THREADS), -1) &&
         LLVMIsAFunction(LLVMGetOperand(fork, FORK_REGION));
}

struct survey survey_kernel(LLVMValueRef kernel) {
  struct survey survey = {.fork = only_call(kernel, FORK)};
  if (!survey.fork || !takes_whole_team(survey.fork))
    return (struct survey){.is_opaque = true};
  note_function(&survey, kernel);
  note_function(&survey, LLVMGetOperand(survey.fork, FORK_REGION));
  return survey;
}

struct walk {
  VECTOR(LLVMBasicBlockRef) seen, path;
  LLVMValueRef latch;
  size_t latches;
};

static void find_latches(struct walk *walk, LLVMBasicBlockRef block) {
  PUSH(walk->seen, block);
  PUSH(walk->path, block);
  LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
  for (unsigned i = 0; i < LLVMGetNumSuccessors(end); i++) {
    if (CONTAINS(walk->path, LLVMGetSuccessor(end, i))) {
      walk->latch = end;
      walk->latches++;
    } else if (!CONTAINS(walk->seen, LLVMGetSuccessor(end, i))) {
      find_latches(walk, LLVMGetSuccessor(end, i));
    }
  }
  walk->path.count--;
}

LLVMValueRef only_latch(LLVMValueRef function) {
  struct walk walk = {0};
  find_latches(&walk, LLVMGetEntryBasicBlock(function));
  free((void *)walk.seen.at);
  free((void *)walk.path.at);
  return walk.latches == 1 ? walk.latch : NULL;
}

static LLVMValueRef only_region(LLVMValueRef kernel) {
  LLVMValueRef fork = only_call(kernel, FORK);
  return fork ? LLVMIsAFunction(LLVMGetOperand(fork, FORK_REGION)) : NULL;
}

// Flang starts a combined construct's region first.
LLVMValueRef distribute_call(LLVMValueRef kernel) {
  static const char name[] = "__kmpc_distribute_static_init_";
  LLVMValueRef region = only_region(kernel);
  return only_call(kernel, name) ?: region ? only_call(region, name) : NULL;
}

bool has_heavy_iterations(LLVMValueRef kernel) {
  LLVMValueRef region = only_region(kernel);
  return region && (survey_nest(kernel).instructions > MOST_INSTRUCTIONS || !only_latch(region));
}

// These tell a thread about its own region and league only.
static bool is_rank_query(const char *name) {
  static const char *const names[] = {"omp_get_thread_num", "omp_get_num_threads",
                                      "omp_get_team_num", "omp_get_num_teams"};
  for (size_t i = 0; i < COUNT_OF(names); i++)
    if (strcmp(name, names[i]) == 0)
      return true;
  return false;
}

static void note_nest(struct nest *nest, LLVMValueRef function, bool is_region) {
  FOR_EACH_INSTRUCTION (instruction, function) {
    nest->instructions++;
    const char *name = callee_name(instruction);
    nest->reductions += starts_with(name, "__kmpc_nvptx_parallel_reduce");
    if (!starts_with(name, FORK)) {
      bool is_unknown = LLVMIsACallInst(instruction) && !starts_with(name, "__kmpc_") &&
                        !starts_with(name, "llvm.mem") && !is_harmless(instruction);
      nest->minds_threads |= is_unknown;
      nest->minds_limit |= is_unknown && !is_rank_query(name);
    } else if (is_region || !LLVMIsAFunction(LLVMGetOperand(instruction, FORK_REGION))) {
      nest->minds_threads = nest->minds_limit = true;
    } else {
      LLVMValueRef clause = LLVMIsAConstantInt(LLVMGetOperand(instruction, FORK_THREADS));
      int asked = clause ? (int)LLVMConstIntGetSExtValue(clause) : 0;
      nest->threads_asked = MAX(nest->threads_asked, asked);
      nest->minds_limit |= asked <= 0;
      nest->minds_threads |= !takes_whole_team(instruction);
      nest->regions++;
      note_nest(nest, LLVMGetOperand(instruction, FORK_REGION), true);
    }
  }
}

struct nest survey_nest(LLVMValueRef kernel) {
  struct nest nest = {0};
  note_nest(&nest, kernel, false);
  return nest;
}
