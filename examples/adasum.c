// Data-parallel training with Adasum. Each rank has its own samples of a function, and its own copy
// of a network with one hidden layer. In each step it finds the gradient on its samples, and Adasum
// joins the ranks' gradients layer by layer, so one learning rate suits any number of ranks.
// usage: mpiexec -n RANKS build/examples/adasum
#include <ferry/collective.h>
#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { INPUTS = 4, HIDDEN = 12, SAMPLES = 64, STEPS = 100 };
static const float RATE = 0.2f;

// The parameters lie in one array: each hidden unit's weights and bias, then the output's.
enum { OUTPUT = HIDDEN * (INPUTS + 1), PARAMETERS = OUTPUT + HIDDEN + 1, LAYERS = 2 };
static const size_t LENGTHS[LAYERS] = {OUTPUT, PARAMETERS - OUTPUT};

// A last input of 1 stands for the bias.
static float inputs[SAMPLES][INPUTS + 1], targets[SAMPLES];
static float hidden[SAMPLES][HIDDEN + 1], errors[SAMPLES];
static float weights[PARAMETERS], gradient[PARAMETERS];
static int rank, ranks, device;

static float random_number(unsigned long *state) {
  *state = *state * 6364136223846793005u + 1442695040888963407u;
  return (float)(*state >> 40) / (1 << 23) - 1;
}

static void make_problem(void) {
  unsigned long shared = 0, own = rank + 1;
  for (int i = 0; i < PARAMETERS; i++)
    weights[i] = random_number(&shared) / 2;
  for (int s = 0; s < SAMPLES; s++) {
    float *x = inputs[s];
    for (int i = 0; i <= INPUTS; i++)
      x[i] = i < INPUTS ? random_number(&own) : 1;
    targets[s] = sinf(x[0] + x[1]) - x[2] / 2 + x[3] / 4 + 1;
  }
}

// Returns the mean squared error.
static double forward(void) {
  double loss = 0;
#pragma omp target teams distribute parallel for reduction(+ : loss)
  for (int s = 0; s < SAMPLES; s++) {
    float output = weights[OUTPUT + HIDDEN];
    hidden[s][HIDDEN] = 1;
    for (int h = 0; h < HIDDEN; h++) {
      float sum = 0;
      for (int i = 0; i <= INPUTS; i++)
        sum += weights[h * (INPUTS + 1) + i] * inputs[s][i];
      hidden[s][h] = sum / (1 + __builtin_fabsf(sum));
      output += weights[OUTPUT + h] * hidden[s][h];
    }
    errors[s] = output - targets[s];
    loss += errors[s] * errors[s] / SAMPLES;
  }
  return loss;
}

static void backward(void) {
#pragma omp target teams distribute parallel for
  for (int p = 0; p < PARAMETERS; p++) {
    int h = p < OUTPUT ? p / (INPUTS + 1) : p - OUTPUT;
    float sum = 0;
    for (int s = 0; s < SAMPLES; s++) {
      float root = 1 - __builtin_fabsf(hidden[s][h]); // of the activation's slope
      sum +=
          errors[s] * (p < OUTPUT ? weights[OUTPUT + h] * root * root * inputs[s][p % (INPUTS + 1)]
                                  : hidden[s][h]);
    }
    gradient[p] = sum / SAMPLES;
  }
}

static void join_gradients(void) {
  float *on_device = omp_get_mapped_ptr(gradient, device);
  enum ferry_status status =
      ferry_adasum(on_device, on_device, LENGTHS, LAYERS, FERRY_FLOAT, MPI_COMM_WORLD, device);
  if (status != FERRY_SUCCESS) {
    fprintf(stderr, "adasum: %s\n", ferry_status_text(status));
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
}

static void descend(void) {
#pragma omp target teams distribute parallel for
  for (int p = 0; p < PARAMETERS; p++)
    weights[p] -= RATE * gradient[p];
}

static double loss_of_all(void) {
  double loss = forward() / ranks;
  MPI_Allreduce(MPI_IN_PLACE, &loss, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  return loss;
}

// --- The checks ---

static void join_serially(float *result, const float *a, const float *b) {
  for (size_t layer = 0, begin = 0; layer < LAYERS; begin += LENGTHS[layer++]) {
    double ab = 0, aa = 0, bb = 0;
    for (size_t i = begin; i < begin + LENGTHS[layer]; i++)
      ab += (double)a[i] * b[i], aa += (double)a[i] * a[i], bb += (double)b[i] * b[i];
    for (size_t i = begin; i < begin + LENGTHS[layer]; i++)
      result[i] = (1 - ab / (2 * aa)) * a[i] + (1 - ab / (2 * bb)) * b[i];
  }
}

// Joins the gradients, and compares with the same tree of pairs on the host.
static bool join_and_compare(void) {
  float (*all)[PARAMETERS] = calloc(ranks, sizeof *all);
  if (!all)
    abort();
#pragma omp target update from(gradient)
  MPI_Allgather(gradient, PARAMETERS, MPI_FLOAT, all, PARAMETERS, MPI_FLOAT, MPI_COMM_WORLD);
  for (int left = ranks; left > 1;) {
    int next = 1 << (31 - __builtin_clz(left - 1)), pairs = left - next;
    for (int i = 0; i < pairs; i++)
      join_serially(all[i], all[2 * i], all[2 * i + 1]);
    memmove(all + pairs, all + 2 * pairs, (next - pairs) * sizeof *all);
    left = next;
  }
  join_gradients();
#pragma omp target update from(gradient)
  bool agrees = true;
  for (int p = 0; p < PARAMETERS; p++)
    agrees &= fabsf(gradient[p] - all[0][p]) <= 1e-6f * (1 + fabsf(all[0][p]));
  free(all);
  return agrees;
}

static bool has_weights_of_rank_0(void) {
  unsigned char first[sizeof weights];
#pragma omp target update from(weights)
  memcpy(first, weights, sizeof first);
  MPI_Bcast(first, sizeof first, MPI_BYTE, 0, MPI_COMM_WORLD);
  return memcmp(first, (unsigned char *)weights, sizeof first) == 0;
}

static bool report(const char *claim, int holds) {
  MPI_Allreduce(MPI_IN_PLACE, &holds, 1, MPI_INT, MPI_LAND, MPI_COMM_WORLD);
  if (rank == 0)
    printf("%s: %s\n", claim, holds ? "correct" : "WRONG");
  return holds;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  device = omp_get_default_device();
  make_problem();
#pragma omp target enter data map(to : inputs, targets, weights)                                   \
    map(alloc : hidden, errors, gradient)

  double before = loss_of_all();
  backward();
  bool agrees = join_and_compare();
  descend();
  for (int step = 1; step < STEPS; step++) {
    forward();
    backward();
    join_gradients();
    descend();
  }
  double after = loss_of_all();

  if (rank == 0)
    printf("ranks: %d, device: %s\nloss: %.4f, and after %d steps %.4f\n", ranks,
           ferry_device_name(device), before, STEPS, after);
  bool is_right = report("the first joint gradient is the serial one", agrees);
  is_right &= report("the loss has fallen to a twentieth", after < before / 20);
  is_right &= report("all ranks have the same weights", has_weights_of_rank_0());
  MPI_Finalize();
  return !is_right;
}
