config = globals()["config"]
# These tests describe a machine with no GPU, also where there is one.
config.environment["CUDA_VISIBLE_DEVICES"] = ""
config.substitutions.append(("%sum", "%S/Inputs/sum.c"))
