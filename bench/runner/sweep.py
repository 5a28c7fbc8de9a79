"""Times each job over a range of sizes, and draws the result."""

import json
from dataclasses import replace
from pathlib import Path

from .suite import FERRIES, RUNTIMES, Suite, UsageError

ELEMENTS = ["i8", "i16", "i32", "i64", "f32", "c64"]
PANELS_ACROSS = 5

# A case for each job, and the log2 of its largest `n`. That stands for 2^30 elements, or 1 GiB of
# host memory, unless LLVM would take seconds over one call.
LARGEST = {
    "triad-1m": 30,
    "scale-128m": 30,
    "stencil": 12,
    "sum-1m": 30,
    "dot-128m": 30,
    "max-128m": 30,
    "count": 30,
    "sum-min-max": 30,
    "histogram": 26,
    "gemv-square": 17,
    "gemv-narrow": 24,
    "team-local": 20,
    "dynamic": 18,
    "guided": 18,
    "malloc": 15,
    "map-8x2kb": 24,
    "map-1mb": 27,
    "map-alloc": 30,
    "mapper": 11,
    "update-from-8b": 27,
    "update-to-8b": 27,
    "update-strided": 13,
    "nowait-chain": 10,
    "host-threads": 6,
    "threads-map": 6,
    "launch-in-10": 14,
    "find-in-10": 14,
    **{f"{job}-{element}": 30 for job in ("add", "total") for element in ELEMENTS},
}


def sizes(bits: int) -> list[int]:
    """Powers of 16, and an odd size between each two."""
    steps = [size for k in range(0, bits, 4) for size in (1 << k, (5 << k) | 1)]
    return [*(size for size in steps if size < 1 << bits), 1 << bits]


def points(cases: list[str]) -> list[str]:
    return [f"{case}@{n}" for case in cases if case in LARGEST for n in sizes(LARGEST[case])]


def expand(suite: Suite) -> Suite:
    names = points(list(suite.titles))
    if not names:
        raise UsageError(f"a sweep covers only these cases: {' '.join(LARGEST)}")
    programs = [
        replace(program, cases=cases)
        for program in suite.programs
        if (cases := points(program.cases))
    ]
    return Suite({name: name for name in names}, programs, names)


def plot(results: Path) -> None:
    # A GPU node runs this package without it.
    from matplotlib.figure import Figure

    entries = json.loads(results.read_text())["cases"]

    def speedups(case: str, ferry: str, peer: str) -> dict[int, float]:
        return {
            n: entry[peer]["us"] / entry[ferry]["us"]
            for n in sizes(LARGEST[case])
            if (entry := entries.get(f"{case}@{n}"))
            and all("us" in entry.get(runtime, {}) for runtime in (ferry, peer))
        }

    figure = Figure(figsize=(15, 19), layout="constrained")
    figure.suptitle("Ferry's speed over LLVM's (solid) and CUDA's (dashed), by the case's size n")
    for number, case in enumerate(LARGEST, 1):
        axes = figure.add_subplot(-(-len(LARGEST) // PANELS_ACROSS), PANELS_ACROSS, number)
        axes.set(title=case, xscale="log", yscale="log")
        axes.axhline(1, color="black", linewidth=0.8)
        for colour, ferry in enumerate(FERRIES):
            for peer, style in ("llvm", ".-"), ("cuda", ".--"):
                if line := speedups(case, ferry, peer):
                    label = RUNTIMES[ferry] if peer == "llvm" else None
                    axes.plot(
                        list(line), list(line.values()), style, color=f"C{colour}", label=label
                    )
    figure.axes[0].legend()
    figure.savefig(results.with_suffix(".png"), dpi=80)
