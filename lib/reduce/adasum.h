// The pair step of Adasum, on whole arrays or on the part of them that one rank holds.
#ifndef FERRY_REDUCE_ADASUM_H
#define FERRY_REDUCE_ADASUM_H

#include "pack.h"

struct dots {
  double ab, aa, bb;
};

static inline void add_dots(struct dots *total, struct dots more) {
  total->ab += more.ab;
  total->aa += more.aa;
  total->bb += more.bb;
}

// Where a layer starts: in the arrays, and among the tiles that a device cuts them into.
struct boundary {
  ptrdiff_t offset;
  size_t tile;
};

enum { CPU_AVX = 1, CPU_F16C = 2, CPU_FMA = 4 };

// The layers of an array, and all the memory that steps on them need, so that a step cannot fail.
struct adasum {
  const size_t *lengths;
  size_t layers;
  enum ferry_type type;
  int device;
  unsigned cpu_features; // those that the host may use

  // If set, turns each layer's products over a step's span into those over the whole layer.
  void (*complete)(void *context, struct dots *dots);
  void *context;

  struct boundary *boundaries; // one more than the layers
  struct dots *dots;           // for each layer, and then for each tile
  void *device_memory;
};

// Close it even if this fails.
enum ferry_status __ferry_adasum_open(struct adasum *, const size_t *lengths, size_t layers,
                                      enum ferry_type type, int device);
void __ferry_adasum_close(struct adasum *);

// Touches only the span of each array.
void __ferry_adasum_step(struct adasum *, char *result, const char *a, const char *b, struct span);

// --- Its two back ends, which find the boundaries' offsets filled in ---

// A step has at most so many tiles, and one more for each layer.
enum { MOST_TILES = 2048 };

void __ferry_adasum_on_device(struct adasum *, char *result, const char *a, const char *b);
void __ferry_adasum_on_host(struct adasum *, char *result, const char *a, const char *b);

unsigned __ferry_cpu_features(void);

#endif
