#pragma once

#pragma omp declare target
// Opens a parallel region of `threads` threads, and returns the sum of 0 to n - 1.
long sum_in_own_region(int n, int threads);
// Shares a loop out in the caller's region, leaving in each cell the size of that region.
void fill_with_team_size(int *cells, int n);
#pragma omp end declare target

// Does what sum_in_own_region does, in a kernel of this other file.
long sum_in_own_kernel(int n);
