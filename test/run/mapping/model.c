// Random constructs on sections of one array, against a model that follows OpenMP's rules for each
// element.
// RUN: %compile && %t %if full %{ 200 %} %else %{ 4 %}
#include "offload.h"
#include "random.h"

enum { N = 24, STEPS = 1500, ABSENT = -1, UNDEFINED = -1 };
enum { TO = 1, FROM = 2, ALWAYS = 4, DELETE = 8, HOLD = 16 };

static int array[N];

static struct {
  int host[N], device[N];
  int start[N];            // of the mapping that holds each element
  int counts[N], holds[N]; // of the mapping that starts there
} model;

static void copy(int *to, const int *from, int first, int length) {
  for (int i = first; i < first + length; i++)
    to[i] = from[i];
}

static void model_enter(int first, int length, int type) {
  bool is_new = model.start[first] == ABSENT;
  for (int i = first; is_new && i < first + length; i++) {
    model.start[i] = first;
    model.device[i] = UNDEFINED;
  }
  (type & HOLD ? model.holds : model.counts)[model.start[first]]++;
  if (type & TO && (is_new || type & ALWAYS))
    copy(model.device, model.host, first, length);
}

static void model_exit(int first, int length, int type) {
  int start = model.start[first];
  if (start == ABSENT)
    return;
  int *count = &(type & HOLD ? model.holds : model.counts)[start];
  *count = type & DELETE || !*count ? 0 : *count - 1;
  bool is_last = !model.counts[start] && !model.holds[start];
  if (type & FROM && (is_last || type & ALWAYS))
    copy(model.host, model.device, first, length);
  for (int i = start; is_last && i < N && model.start[i] == start; i++)
    model.start[i] = ABSENT;
}

static void compare(void) {
  for (int i = 0; i < N; i++) {
    int *mapped = omp_get_mapped_ptr(&array[i], 0), value;
    EXPECT_EQ(mapped != NULL, model.start[i] != ABSENT);
    EXPECT(model.host[i] == UNDEFINED || array[i] == model.host[i]);
    if (mapped && model.device[i] != UNDEFINED) {
      omp_target_memcpy(&value, mapped, sizeof value, 0, 0, omp_get_initial_device(), 0);
      EXPECT_EQ(value, model.device[i]);
    }
  }
}

#define MAP(...) map(__VA_ARGS__ : array [first:length])
#define ENTER(type, ...)                                                                           \
  {OMP(target enter data MAP(__VA_ARGS__))} model_enter(first, length, type);                      \
  break
#define EXIT(type, ...)                                                                            \
  {OMP(target exit data MAP(__VA_ARGS__))} model_exit(first, length, type);                        \
  break
#define KERNEL(type, ...)                                                                          \
  OMP(target MAP(__VA_ARGS__))                                                                     \
  array[first] = stamp;                                                                            \
  model_enter(first, length, type);                                                                \
  model.device[first] = stamp;                                                                     \
  model_exit(first, length, type);                                                                 \
  break

static void step(int depth) {
  // A section lies within one mapping, or outside them all.
  int first = random_below(N), length = 1, stamp = random_below(1 << 30);
  while (first + length < N && model.start[first + length] == model.start[first] && random_below(4))
    length++;
  int written = random_below(N);
  array[written] = model.host[written] = random_below(1 << 30);

  switch (random_below(depth < 3 ? 14 : 13)) {
  case 0:
    ENTER(TO, to);
  case 1:
    ENTER(0, alloc);
  case 2:
    ENTER(TO | ALWAYS, always, to);
  case 3:
    EXIT(FROM, from);
  case 4:
    EXIT(0, release);
  case 5:
    EXIT(FROM | ALWAYS, always, from);
  case 6:
    EXIT(DELETE, delete);
  case 7:
    KERNEL(TO | FROM, tofrom);
  case 8:
    KERNEL(TO, to);
  case 9:
    KERNEL(TO | FROM | ALWAYS, always, tofrom);
  case 10:
    KERNEL(FROM | HOLD, ompx_hold, from);
  case 11: {
#pragma omp target update to(array[first : length])
    copy(model.device, model.host, first, length);
    break;
  }
  case 12: {
#pragma omp target update from(array[first : length])
    copy(model.host, model.device, first, model.start[first] == ABSENT ? 0 : length);
    break;
  }
  default:
    model_enter(first, length, TO | HOLD);
#pragma omp target data MAP(ompx_hold, tofrom)
    for (int i = 0; i < 8; i++)
      step(depth + 1);
    model_exit(first, length, FROM | HOLD);
  }
  compare();
}

int main(int argc, char **argv) {
  EXPECT_EQ(argc, 2);
  for (int i = 0; i < N; i++)
    model.start[i] = ABSENT;
  for (long seed = 1; seed <= strtol(argv[1], NULL, 10); seed++) {
    random_state = seed;
    for (int i = 0; i < STEPS; i++) {
      CASE("seed %ld, step %d", seed, i);
      step(0);
    }
  }
  return verdict();
}
