// Linked into programs that are built for the simulator alone. Bitcode without this symbol is from
// -fopenmp-target-jit, and meant for a GPU. It is weak because a command may name the configuration
// twice, once to compile and once to link.
__attribute__((weak, visibility("protected"))) const char __ferry_built_for_simulator = 1;
