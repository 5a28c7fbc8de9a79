"""Times Ferry, the offload runtimes of LLVM and GCC, and hand-written CUDA on the same jobs.

  compare build DIR   compiles everything into DIR, which can then be moved to a
                      machine that has only Python and the GPU's driver
  compare run DIR     runs it and prints the table; DIR holds a copy of this command
  compare plot FILE   draws FILE, the JSON of a sweep, as a PNG beside it; needs matplotlib
  compare             builds and runs, in the 'bench' folder of Ferry's build folder

Times are microseconds per call, host to host: the best of the rounds' medians.
The exit status is 1 if any of Ferry's programs failed, in whatever way.
"""

import argparse
import json
import sys
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path

from .build import SOURCES, Toolchains, build
from .report import Report
from .run import Settings, run
from .suite import FERRIES, RUNTIMES, Suite, UsageError
from .sweep import expand, plot


def absolute(text: str) -> Path:
    return Path(text).resolve()


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"'{text}' is not a positive whole number")
    return int(text)


def runtime_list(text: str) -> list[str]:
    names = text.split(",")
    if not set(names) <= set(RUNTIMES):
        raise argparse.ArgumentTypeError(f"choose among {','.join(RUNTIMES)}")
    return names


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("phase", nargs="?", choices=["build", "run", "plot"])
    parser.add_argument("folder", nargs="?", type=absolute, metavar="DIR")
    parser.add_argument(
        "--runtimes",
        type=runtime_list,
        default=list(RUNTIMES),
        metavar="LIST",
        help=f"only some of {','.join(RUNTIMES)}",
    )
    parser.add_argument(
        "--only",
        nargs="+",
        default=["*"],
        metavar="CASE",
        help="names or patterns, such as empty 'sum-*'",
    )

    option = parser.add_argument_group("building").add_argument
    option("--arch", default="sm_90", help="the GPU (default: %(default)s)")
    option(
        "--ferry",
        type=absolute,
        default=SOURCES.parent / "build",
        metavar="BUILD_DIR",
        help="Ferry's build folder (default: the repository's 'build')",
    )
    option(
        "--llvm",
        type=absolute,
        metavar="STOCK_DIR",
        help="adds the LLVM column. STOCK_DIR/cc must compile OpenMP C for the GPU "
        "against LLVM's runtime, and 'STOCK_DIR/run/with PROGRAM ARG...' must run the "
        "result with nothing but what STOCK_DIR/run holds",
    )
    option("--gcc", metavar="COMPILER", help="adds the GCC column; it must offload to nvptx")

    option = parser.add_argument_group("running").add_argument
    option("--sweep", action="store_true", help="time each job at sizes from 1 to 2^30")
    option("--rounds", type=positive, default=1, metavar="N", help="(default: 1)")
    option("--json", type=Path, metavar="FILE", help="also write the results here")
    option(
        "--timeout",
        type=positive,
        default=20,
        metavar="SECONDS",
        help="for one case, with its set-up (default: %(default)s)",
    )
    option(
        "--shrink",
        type=positive,
        default=1,
        metavar="N",
        help="divide the sizes by N, to test on a slow device",
    )
    return parser


def select(suite: Suite, patterns: list[str], runtimes: list[str]) -> Suite:
    for pattern in patterns:
        if not any(fnmatchcase(case, pattern) for case in suite.titles):
            known = " ".join(suite.titles)
            raise UsageError(f"no case matches '{pattern}'; there are: {known}")
    titles = {
        case: title
        for case, title in suite.titles.items()
        if any(fnmatchcase(case, pattern) for pattern in patterns)
    }
    programs = [
        replace(program, cases=cases)
        for program in suite.programs
        if program.runtime in runtimes
        and (cases := [case for case in program.cases if case in titles])
    ]
    if not programs:
        raise UsageError("the suite has no program for these cases and runtimes")
    return Suite(titles, programs, [case for case in suite.headline if case in titles])


def build_phase(folder: Path, options: argparse.Namespace) -> bool:
    tools = Toolchains(options.arch, options.ferry, options.llvm, options.gcc)
    suite = build(folder, tools, options.runtimes, options.only)
    failed = [program for program in suite.programs if program.build_error]
    for program in failed:
        name = f"{program.runtime}/{program.name}"
        print(f"{name} did not build: {program.build_error}", file=sys.stderr)
    return all(program.runtime not in FERRIES for program in failed)


def run_phase(folder: Path, options: argparse.Namespace) -> bool:
    suite = select(Suite.load(folder), options.only, options.runtimes)
    if options.sweep:
        suite = expand(suite)
    settings = Settings(folder, options.timeout, options.shrink)
    results = run(suite.programs, settings, options.rounds)
    present = {program.runtime for program in suite.programs}
    columns = [runtime for runtime in RUNTIMES if runtime in present]
    report = Report(suite.titles, suite.headline, columns, results, options.shrink)
    print(report.text())
    if options.json:
        options.json.write_text(json.dumps(report.json(), indent=1) + "\n")
    return all(runtime not in FERRIES for _, runtime in results.failures)


def main() -> int:
    options = make_parser().parse_intermixed_args()
    folder = options.folder or options.ferry / "bench"
    try:
        if options.phase == "plot":
            plot(folder)
            return 0
        if options.phase != "run":
            passed = build_phase(folder, options)
        if options.phase != "build":
            passed = run_phase(folder, options)
    except (UsageError, OSError) as error:
        print(f"compare: {error}", file=sys.stderr)
        return 2
    return 0 if passed else 1
