// Jacobi's method for Laplace's equation, with the grid's rows shared among any number of MPI
// ranks. Each sweep is one kernel, which sends its outer rows to its neighbours and waits for
// theirs; the host makes no MPI call in the loop.
//
//   mpiexec -n 4 build/examples/jacobi [COLUMNS [ROWS [SWEEPS]]]
#include <ferry/comm.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum side { ABOVE, BELOW, SIDES };

static void require(enum ferry_status status) {
  if (status == FERRY_SUCCESS)
    return;
  fprintf(stderr, "jacobi: %s\n", ferry_status_text(status));
  MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
}

// The grid's edge keeps these values.
static double initial(long row, long column) { return (double)((row * 31 + column * 17) % 101); }

static double relax(const double *above, const double *row, const double *below, long column) {
  // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): it lets the grid's size wrap.
  return (above[column] + below[column] + row[column - 1] + row[column + 1]) / 4;
}

// A neighbour is at most one sweep ahead, so two sets of halos take turns.
static long halo(long sweep, enum side side, long columns) {
  return (sweep % 2 * SIDES + side) * columns;
}

// `inbox` has the neighbours' rows, and a signal for each side counts those that have come.
static void sweep_rows(struct ferry_comm comm, struct ferry_window inbox,
                       struct ferry_window outbox, const double *from, double *to, long rows,
                       long columns, long sweep) {
#pragma omp target teams distribute map(to : comm, inbox, outbox)
  for (long i = 0; i < rows; i++) {
    // The outer rows come first, so that they travel while the others are worked on.
    long row = i == 0 ? 0 : i == 1 ? rows - 1 : i - 1;
    const int is_outer[SIDES] = {row == 0, row == rows - 1};
    const int peers[SIDES] = {comm.rank - 1, comm.rank + 1};
#pragma omp parallel
    {
      const double *own = from + row * columns, *beside[SIDES] = {own - columns, own + columns};
      for (enum side side = ABOVE; side < SIDES; side++) {
        if (!is_outer[side])
          continue;
        int has_peer = peers[side] >= 0 && peers[side] < comm.size;
        beside[side] = (double *)inbox.base + halo(has_peer ? sweep : 0, side, columns);
#pragma omp single
        ferry_wait_signal(&comm, side, has_peer ? sweep : 0, NULL);
      }
#pragma omp for
      for (long column = 1; column < columns - 1; column++)
        to[row * columns + column] = relax(beside[ABOVE], own, beside[BELOW], column);
      for (enum side side = ABOVE; side < SIDES; side++) {
        if (!is_outer[side] || peers[side] < 0 || peers[side] == comm.size)
          continue;
#pragma omp for
        for (long column = 0; column < columns; column++)
          ((double *)outbox.base)[side * columns + column] = to[row * columns + column];
        enum side there = side == ABOVE ? BELOW : ABOVE;
#pragma omp masked
        ferry_put(&comm, peers[side], &inbox, halo(sweep + 1, there, columns) * sizeof *to, &outbox,
                  side * columns * sizeof *to, columns * sizeof *to, there, FERRY_NONE);
      }
    }
  }
}

static double *initial_rows(long first, long rows, long columns) {
  double *grid = calloc(rows * columns, sizeof *grid);
  require(grid ? FERRY_SUCCESS : FERRY_OUT_OF_MEMORY);
  for (long i = 0; grid && i < rows * columns; i++)
    grid[i] = initial(first + i / columns, i % columns);
  return grid;
}

// Rows `first` and on of a grid whose rows 0 and `all_rows + 1` are its edge.
static double *solve(struct ferry_comm comm, long first, long rows, long columns, long sweeps) {
  struct ferry_window inbox, outbox;
  require(ferry_window_allocate(&inbox, &comm, 2 * SIDES * columns * sizeof(double)));
  require(ferry_window_allocate(&outbox, &comm, SIDES * columns * sizeof(double)));
  for (long column = 0; column < columns; column++) {
    ((double *)inbox.base)[halo(0, ABOVE, columns) + column] = initial(first - 1, column);
    ((double *)inbox.base)[halo(0, BELOW, columns) + column] = initial(first + rows, column);
  }
  double *even = initial_rows(first, rows, columns), *odd = initial_rows(first, rows, columns);
#pragma omp target data map(even[0 : rows * columns], odd[0 : rows * columns])
  for (long sweep = 0; sweep < sweeps; sweep++)
    sweep_rows(comm, inbox, outbox, sweep % 2 ? odd : even, sweep % 2 ? even : odd, rows, columns,
               sweep);
  free(sweeps % 2 ? even : odd);
  return sweeps % 2 ? odd : even;
}

// The whole grid with its edge, on the host.
static double *solve_serially(long rows, long columns, long sweeps) {
  double *from = initial_rows(0, rows + 2, columns), *to = initial_rows(0, rows + 2, columns);
  for (long sweep = 0; sweep < sweeps; sweep++) {
    for (long row = 1; row <= rows; row++)
      for (long column = 1; column < columns - 1; column++)
        to[row * columns + column] = relax(from + (row - 1) * columns, from + row * columns,
                                           from + (row + 1) * columns, column);
    double *newer = to;
    to = from;
    from = newer;
  }
  free(to);
  return from;
}

int main(int argc, char **argv) {
  int level;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &level);
  struct ferry_comm comm;
  require(ferry_comm_create(&comm, MPI_COMM_WORLD, omp_get_default_device()));
  long columns = argc > 1 ? strtol(argv[1], NULL, 10) : 200;
  long all_rows = argc > 2 ? strtol(argv[2], NULL, 10) : 2 * comm.size + 21;
  long sweeps = argc > 3 ? strtol(argv[3], NULL, 10) : 30;
  if (columns < 3 || all_rows < comm.size || sweeps < 0) {
    fputs("usage: jacobi [COLUMNS [ROWS [SWEEPS]]], with 3 columns and a row a rank\n", stderr);
    MPI_Abort(MPI_COMM_WORLD, 2);
    return 2;
  }
  long first = 1 + all_rows * comm.rank / comm.size;
  long rows = 1 + all_rows * (comm.rank + 1) / comm.size - first;

  double *own = solve(comm, first, rows, columns, sweeps);
  double *all = solve_serially(all_rows, columns, sweeps);
  int is_right = memcmp(own, all + first * columns, rows * columns * sizeof *own) == 0;
  MPI_Allreduce(MPI_IN_PLACE, &is_right, 1, MPI_INT, MPI_LAND, MPI_COMM_WORLD);
  if (comm.rank == 0)
    printf("%ld sweeps of %ld x %ld on %d ranks (%s)\ndevice: %s\n", sweeps, all_rows, columns,
           comm.size, is_right ? "correct" : "WRONG", ferry_device_name(omp_get_default_device()));
  free(own);
  free(all);
  require(ferry_comm_destroy(&comm));
  MPI_Finalize();
  return !is_right;
}
