// Linked into programs that are built for the simulator alone. Bitcode without this symbol is from
// -fopenmp-target-jit, and meant for a GPU.
__attribute__((visibility("protected"))) const char __ferry_built_for_simulator = 1;
