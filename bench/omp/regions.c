// Parallel regions inside a loop over teams, with sequential code between them.
#include "program.h"

void job_team_local(struct bench *b) {
  size_t tiles = b->n;
  double *in = resident_doubles(SERIES_X, tiles * TILE);
  double *out = resident_poison(tiles * TILE * sizeof(double));
  while (bench_repeat(b)) {
    double factor = b->stamp;
#pragma omp target teams distribute
    for (size_t t = 0; t < tiles; t++) {
      double tile[2][TILE];
#pragma omp parallel for
      for (int j = 0; j < TILE; j++)
        tile[0][j] = in[t * TILE + j];
      for (int sweep = 0; sweep < TILE_SWEEPS; sweep++) {
#pragma omp parallel for
        for (int j = 0; j < TILE; j++)
          tile[(sweep + 1) % 2][j] = tile[sweep % 2][j] + tile[sweep % 2][(j + 1) % TILE];
      }
#pragma omp parallel for
      for (int j = 0; j < TILE; j++)
        out[t * TILE + j] = factor * tile[TILE_SWEEPS % 2][j];
    }
  }
  check_resident(b, out, sizeof *out, tiles * TILE, team_local_at);
  release(out);
  release(in);
}
