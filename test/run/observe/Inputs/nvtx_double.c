// A test double of an NVTX tool's library. It prints each range.
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

static __thread int depth;

static int push(const char *name) {
  printf("push %d %s\n", depth, name);
  return depth++;
}

static int pop(void) {
  printf("pop %d\n", --depth);
  return depth;
}

struct callbacks {
  size_t size;
  int (*get_table)(int module, void (****table)(void), unsigned *size);
};

int InitializeInjectionNvtx2(const void *(*get_export)(uint32_t)) {
  enum { CALLBACKS = 1, CORE = 1, PUSH = 9, POP = 11 };
  const struct callbacks *callbacks = get_export(CALLBACKS);
  void (***table)(void);
  unsigned size;
  if (!callbacks->get_table(CORE, &table, &size) || size <= POP)
    return 0;
  *table[PUSH] = (void (*)(void))push;
  *table[POP] = (void (*)(void))pop;
  return 1;
}
