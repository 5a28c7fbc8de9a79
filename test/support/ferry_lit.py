"""The variants, substitutions and features that test/lit.cfg.py describes."""

import copy
import importlib.util
import os
import re
import shutil
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import lit.formats
import lit.Test

ROOT = Path(__file__).resolve().parents[2]
SUPPORT = ROOT / "test/support"
LLVM_BIN = Path("/usr/lib/llvm-22/bin")

FOLDERS_WITH_VARIANTS = ("run", "errors")
DEFAULT_ARCHS = (
    "sim-nvptx,sim-amdgcn,double-gfx90a@O2,"
    "double-gfx908@O0@sample,double-apu@O2@sample,double-gfx1100@O2@sample,"
    "checked-nvptx@O0@sample,checked-amdgcn@O2@sample,"
    "seeded-nvptx@O2@sample,seeded-amdgcn@O0@sample"
)
FULL_ARCHS = (
    "sim-nvptx,sim-amdgcn,double-gfx908,double-gfx90a,double-gfx942,double-gfx1100,double-apu@O2,"
    "checked-nvptx,checked-amdgcn,seeded-nvptx,seeded-amdgcn"
)
OPT_LEVELS = ("O0", "O2")
TIMEOUT_S = 240
FULL_TIMEOUT_S = 3600


@dataclass(frozen=True)
class Family:
    """What the --offload-arch values that match a pattern have in common."""

    pattern: str
    warp_size: int
    features: tuple[str, ...]

    @property
    def triple(self) -> str:
        return "nvptx64-nvidia-cuda" if "nvptx" in self.features else "amdgcn-amd-amdhsa"


FAMILIES = (
    Family("sim-nvptx", 32, ("sim", "nvptx")),
    Family("sim-amdgcn", 64, ("sim", "amdgcn")),
    Family(r"sm_\w+", 32, ("gpu", "nvptx")),
    Family(r"gfx9[\w:+-]+", 64, ("gpu", "amdgcn")),
    Family(r"gfx1[\w:+-]+", 32, ("gpu", "amdgcn")),
)

# Variants that run on the test double of the HSA library: what they are built for, the GPU that it
# plays, and its options.
DOUBLES = {
    "double-gfx908": ("gfx908", "gfx908:sramecc+:xnack-", "watch"),
    "double-gfx90a": ("gfx90a", "gfx90a:sramecc+:xnack-", ""),
    "double-gfx942": ("gfx942", "gfx942:sramecc+:xnack-", ""),
    "double-gfx1100": ("gfx1100", "gfx1100", ""),
    "double-apu": ("gfx942", "gfx942:sramecc+:xnack+", "apu"),
}
# Most tests in the other folders look for a device's own copy of mapped data.
APU_FOLDERS = ("run/api/", "run/async/", "run/cxx/", "run/device/", "run/fortran/", "run/math/")
# What differs most among those: libm, the width of a wave, stacks, and where mapped data lies.
SAMPLE = (
    "run/api/memory.c",
    "run/cxx/statics.cpp",
    "run/device/barrier.c",
    "run/device/narrow_teams.c",
    "run/device/reduction_partial_team.c",
    "run/fortran/pointers.f90",
    "run/math/libm.c",
)
# Variants that put the tests under run/ on the simulator with one more setting.
MODES = {"checked": {"FERRY_CHECK": "1"}, "seeded": {"FERRY_SIM_SEED": "1"}}
# The device runtime's protocols, in which the order of threads matters.
MODE_SAMPLE = (
    "run/device/atomics_wide.c",
    "run/device/barrier.c",
    "run/device/exclusion.c",
    "run/device/heap.c",
    "run/device/print.c",
    "run/device/reduction_mixed.c",
    "run/device/schedule_dynamic.c",
    "run/device/tasks.c",
)
GPU_FILTERS = ("CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES")

# Open MPI, for more ranks than cores on one machine, whoever runs the tests.
MPI_SETTINGS = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_hwloc_base_binding_policy": "none",
    "OMPI_MCA_mpi_yield_when_idle": "1",
    "OMPI_MCA_plm": "isolated",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_btl_vader_single_copy_mechanism": "none",
}

C_FLAGS = "-Wall -Wextra -DWARP_SIZE=%warp-size"
COMPILERS = {
    "%compile-c++": f"%ferry-c++ -std=gnu++17 {C_FLAGS}",
    "%compile-fortran": "%ferry-flang",
    "%compile": f"%ferry-cc -std=gnu11 {C_FLAGS}",
}
COMPILE_FLAGS = "--offload-arch=%arch %opt -Werror -I%support %s -o %t"

# Rewrites, as regular expressions, that leave one half of a test's commands.
STAGES = {
    "all": [],
    "compile": [(r"^%dbg\([^)]*\)(?!\s*%compile).*", "true"), (r"&&(?!\s*%compile).*", "")],
    "run": [(r"%compile(-c\+\+|-fortran)?", "true")],
}


def literal(substitutions: dict[str, Any]) -> list[tuple[str, str]]:
    """lit applies these in order, so a name goes before any name that is its prefix."""
    return [(re.escape(name), str(value)) for name, value in substitutions.items()]


@dataclass(frozen=True)
class Variant:
    name: str
    arch: str
    opt: str
    family: Family
    prefixes: tuple[str, ...]

    def takes(self, test: Any) -> bool:
        return "/".join(test.path_in_suite).startswith(self.prefixes)

    def specialize(self, test: Any) -> Any:
        """A copy of the test, in a suite of its own so that it gets its own name and %t."""
        name = f"{self.name}-{self.opt}"
        config = copy.copy(test.config)
        config.name = name
        config.available_features = {*config.available_features, *self.family.features, self.opt}
        config.environment = {**config.environment, "OMP_TARGET_OFFLOAD": "mandatory"}
        if (mode := self.name.partition("-")[0]) in MODES:
            config.available_features.add(mode)
            config.environment |= MODES[mode]
        elif self.name in DOUBLES:
            _, target, options = DOUBLES[self.name]
            config.available_features |= {"double", self.arch, *options.split()}
            config.environment |= {
                "LD_LIBRARY_PATH": config.double_folder,
                "HSA_DOUBLE_TARGET": target,
                "HSA_DOUBLE": options,
            }
        elif "gpu" in self.family.features:
            for key in GPU_FILTERS:
                del config.environment[key]
            # On a shared node the scheduler names the job's GPUs in the filters. FERRY_DEVICE lets
            # the simulator rehearse a bundle.
            inherited = [*GPU_FILTERS, "FERRY_DEVICE"]
            config.environment |= {key: os.environ[key] for key in inherited if key in os.environ}
        flags = f"-g {COMPILE_FLAGS}" if mode == "checked" else COMPILE_FLAGS
        compilers = {key: f"{command} {flags}" for key, command in COMPILERS.items()}
        values = {
            "%arch": self.arch,
            "%opt": f"-{self.opt}",
            "%warp-size": self.family.warp_size,
            "%triple": self.family.triple,
        }
        config.substitutions = literal(compilers | values) + config.substitutions
        exec_root = os.path.join(test.suite.exec_root, name)
        suite = lit.Test.TestSuite(name, test.suite.source_root, exec_root, config)
        specialized = lit.Test.Test(suite, test.path_in_suite, config)
        # lit insists on this after discovery, but does it only for the suites that it made.
        suite.test_times = None
        return specialized


class VariantTest(lit.formats.ShTest):  # type: ignore[misc]  # lit has no type annotations.
    def __init__(self, variants: list[Variant], stage: str) -> None:
        super().__init__(extra_substitutions=STAGES[stage])
        self.variants = variants
        self.in_bundle = stage != "all"

    def getTestsForPath(self, *args: Any) -> Iterator[Any]:
        for test in super().getTestsForPath(*args):
            if test.path_in_suite[0] in FOLDERS_WITH_VARIANTS:
                yield from (v.specialize(test) for v in self.variants if v.takes(test))
            elif not self.in_bundle:
                yield test


def variants_of(request: str, lit_config: Any) -> list[Variant]:
    name, *limits = request.split("@")
    levels = [opt for opt in OPT_LEVELS if opt in limits] or OPT_LEVELS
    mode, _, target = name.partition("-")
    arch = DOUBLES[name][0] if name in DOUBLES else f"sim-{target}" if mode in MODES else name
    family = next((f for f in FAMILIES if re.fullmatch(f.pattern, arch)), None)
    if family is None:
        lit_config.fatal(f"the tests do not know the architecture '{arch}'")
    assert family
    prefixes: tuple[str, ...]
    prefixes = SAMPLE if "sample" in limits else APU_FOLDERS if name == "double-apu" else ("",)
    if mode in MODES:
        prefixes = MODE_SAMPLE if "sample" in limits else ("run/",)
    return [Variant(name, arch, opt, family, prefixes) for opt in levels]


def configure(config: Any, lit_config: Any) -> None:
    params = lit_config.params
    build = Path(params.get("build", ROOT / "build")).resolve()
    stage = params.get("stage", "all")
    full = "full" in params
    archs = params.get("arch", FULL_ARCHS if full else DEFAULT_ARCHS).split(",")

    config.name = "ferry"
    config.test_format = VariantTest([v for a in archs for v in variants_of(a, lit_config)], stage)
    config.suffixes = {".c", ".cpp", ".f90", ".ll", ".sh", ".test"}
    config.excludes = {"Inputs", "support"}
    config.test_source_root = str(ROOT / "test")
    config.test_exec_root = str(Path(params.get("output", build / "test")).resolve())
    lit_config.maxIndividualTestTime = FULL_TIMEOUT_S if full else TIMEOUT_S

    features = {
        "compiler": stage == "all",
        "cuda-toolkit": stage == "all" and shutil.which("ptxas"),
        "full": full,
        "sanitizer": "sanitizer" in params,
        "onnx": all(map(importlib.util.find_spec, ("ml_dtypes", "onnx", "onnxruntime"))),
        "mpi": shutil.which("mpiexec"),
    }
    config.available_features |= {name for name, present in features.items() if present}

    config.environment["PATH"] = f"{LLVM_BIN}{os.pathsep}{config.environment['PATH']}"
    # A program built for the simulator refuses to run beside a GPU.
    config.environment |= dict.fromkeys(GPU_FILTERS, "")
    if "ROCM_PATH" in os.environ:
        config.environment["ROCM_PATH"] = os.environ["ROCM_PATH"]
    config.environment |= MPI_SETTINGS
    config.environment |= {key: os.environ[key] for key in os.environ if key.startswith("OPAL_")}
    config.double_folder = str(build / "lib/hsa-double")

    config.substitutions += literal(
        {
            "%ferry-cc": build / "bin/ferry-cc",
            "%ferry-c++": build / "bin/ferry-c++",
            "%ferry-flang": build / "bin/ferry-flang",
            "%ferry-info": build / "bin/ferry-info",
            "%clang++": "clang++-22",
            "%clang": "clang-22",
            "%build": build,
            "%root": ROOT,
            "%python": sys.executable,
            "%double": f"env LD_LIBRARY_PATH={config.double_folder} OMP_TARGET_OFFLOAD=mandatory",
            "%support": SUPPORT,
            "%scenario": f"env ROOT={ROOT} BUILD={build} bash %s",
            "%mpi": f"@{build}/mpi.flags",
        }
    )
