"""Compiles the programs into a folder that runs on a machine with no compiler."""

import hashlib
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path

from .suite import FERRIES, Program, Suite, UsageError, excerpt, libraries, llvm_wrapper

SOURCES = Path(__file__).resolve().parent.parent
CASE = re.compile(r'^CASE\("([^"]+)",\s*(\w+),.*"([^"]+)"\)$', re.MULTILINE)
JOB = re.compile(r"^ *void job_(\w+)(#?)", re.MULTILINE)
FURTHER_CASES = "// Further cases"
LIBOMP = "libomp.so.5"
LIBGOMP = ["libgomp.so.1", "libgomp-plugin-nvptx.so.1"]

# GCC's assembler would check its PTX with a ptxas that may be too new for it.
GCC_FLAGS = [
    "-fopenmp",
    "-foffload=nvptx-none",
    "-foffload-options=-Wa,--no-verify -latomic",
    "-fcf-protection=none",
    "-fno-stack-protector",
    "-no-pie",
]


@dataclass(frozen=True)
class Toolchains:
    arch: str
    ferry: Path
    llvm: Path | None
    gcc: str | None


@dataclass(frozen=True)
class Recipe:
    runtime: str
    name: str
    compiler: list[str]
    sources: list[Path]
    c_compiler: list[str] | None = None
    """For the first source, if the others are in another language."""

    def commands(self, output: Path) -> Iterator[list[str]]:
        first, *others = map(str, self.sources)
        if self.c_compiler:
            yield [*self.c_compiler, "-c", first, "-o", f"{output}.o"]
            first = f"{output}.o"
        yield [*self.compiler, first, *others, *self.libraries(), "-o", str(output)]

    def libraries(self) -> list[str]:
        """The host's version of a complex reduction needs libatomic."""
        return ["-latomic"] if self.name == "types" else []

    def has(self, job: str) -> bool:
        """A macro that pastes a job's name defines all that start alike and end in a type."""
        return any(
            re.fullmatch(name + (r"[ifc]\d+" if is_pasted else ""), job)
            for path in self.sources
            for name, is_pasted in JOB.findall(path.read_text())
        )

    def fingerprint(self) -> str:
        """Changes when the command, a source or any header does."""
        digest = hashlib.sha256(repr(self).encode())
        headers = [*SOURCES.rglob("*.h"), *SOURCES.rglob("*.cuh"), SOURCES / "cases.def"]
        for path in sorted([*self.sources, *headers]):
            digest.update(path.read_bytes())
        return digest.hexdigest()


def recipes(tools: Toolchains) -> Iterator[Recipe]:
    def ferry(driver: str) -> list[str]:
        return [str(tools.ferry / "bin" / driver), f"--offload-arch={tools.arch}", "-O3"]

    for jobs in sorted((SOURCES / "omp").glob("*.c")):
        constructs = SOURCES / "constructs" / jobs.name
        sources = [jobs, constructs] if constructs.exists() else [jobs]
        yield Recipe("ferry", jobs.stem, ferry("ferry-cc"), sources)
        if tools.llvm:
            yield Recipe("llvm", jobs.stem, [str(tools.llvm / "cc"), "-O3"], sources)
        if tools.gcc:
            yield Recipe("gcc", jobs.stem, [tools.gcc, *GCC_FLAGS, "-O3"], sources)
        cxx, fortran = constructs.with_suffix(".cpp"), constructs.with_suffix(".f90")
        for runtime, compiler, source in (
            ("cxx", [*ferry("ferry-c++"), "-Wno-deprecated"], cxx if cxx.exists() else constructs),
            ("fortran", [*ferry("ferry-flang"), "-cpp"], fortran),
        ):
            if source.exists():
                yield Recipe(runtime, jobs.stem, compiler, [jobs, source], ferry("ferry-cc"))
    if tools.arch.startswith("sm_"):
        nvcc = ["nvcc", f"-arch={tools.arch}", "-std=c++17", "-O3", "-Xlinker=-s"]
        main, cub = SOURCES / "cuda" / "main.cu", SOURCES / "cuda" / "cub.cu"
        large_image = SOURCES / "cuda" / "large_image.cu"
        twins = sorted(set(main.parent.glob("*.cu")) - {cub, large_image})
        yield Recipe("cuda", "twins", nvcc, twins)
        yield Recipe("cuda", "large_image", nvcc, [large_image, main])
        yield Recipe("cub", "sums", nvcc, [cub, main])


def compile_program(recipe: Recipe, output: Path) -> str | None:
    """Returns the reason if it fails, and then leaves no stale program behind."""
    stamp, fingerprint = output.with_suffix(".stamp"), recipe.fingerprint()
    current = output.exists() and stamp.exists() and stamp.read_text() == fingerprint
    # Ferry's device runtime is linked into its programs, and no fingerprint sees it.
    if current and recipe.runtime not in FERRIES:
        return None
    sys.stderr.write(f"building {recipe.runtime}/{recipe.name}\n")
    output.parent.mkdir(parents=True, exist_ok=True)
    output.unlink(missing_ok=True)
    for command in recipe.commands(output):
        try:
            # Flang writes its modules where it runs.
            result = subprocess.run(
                command, cwd=output.parent, capture_output=True, text=True, check=False
            )
        except OSError as error:
            return f"cannot run {command[0]}: {error.strerror}"
        sys.stderr.write(result.stderr)
        if result.returncode != 0:
            output.unlink(missing_ok=True)
            return excerpt(result.stderr) or f"{command[0]} exited with {result.returncode}"
    stamp.write_text(fingerprint)
    return None


def find_library(program: Path, name: str) -> Path:
    """The one that the loader picks for this program on the build machine."""
    listing = subprocess.run(["ldd", program], capture_output=True, text=True, check=False)
    found = re.search(rf"{re.escape(name)} => (/.*) \(", listing.stdout)
    if not found:
        raise UsageError(f"cannot find the {name} that {program} needs")
    return Path(found[1])


def bundle_libraries(paths: list[Path], target: Path) -> None:
    shutil.rmtree(target, ignore_errors=True)
    target.mkdir(parents=True)
    for path in paths:
        shutil.copy(path, target)


def bundle_llvm(stock: Path, folder: Path) -> None:
    target = llvm_wrapper(folder).parent
    shutil.rmtree(target, ignore_errors=True)
    # Links must stay links: libomp aborts when it is loaded from two files.
    shutil.copytree(stock / "run", target, symlinks=True)


def bundle_runner(folder: Path) -> None:
    shutil.copy(SOURCES / "compare", folder)
    (folder / "runner").mkdir(exist_ok=True)
    for module in (SOURCES / "runner").glob("*.py"):
        shutil.copy(module, folder / "runner")


def build(folder: Path, tools: Toolchains, runtimes: list[str], patterns: list[str]) -> Suite:
    if not (SOURCES / "cases.def").exists():
        raise UsageError("this copy of the runner has no sources: it can only 'run'")
    if tools.llvm and not (tools.llvm / "run" / "with").exists():
        raise UsageError(f"{tools.llvm} must hold 'cc' and 'run/with'")
    if folder == SOURCES:
        raise UsageError("build into a folder other than the sources")
    folder.mkdir(parents=True, exist_ok=True)
    table = (SOURCES / "cases.def").read_text()
    cases = CASE.findall(table)
    headline = [name for name, _, _ in CASE.findall(table.partition(FURTHER_CASES)[0])]

    def names_in(recipe: Recipe) -> list[str]:
        return [name for name, job, _ in cases if recipe.has(job)]

    def is_wanted(recipe: Recipe) -> bool:
        return recipe.runtime in runtimes and any(
            fnmatchcase(name, pattern) for name in names_in(recipe) for pattern in patterns
        )

    def make(recipe: Recipe) -> Program:
        program = Program(recipe.runtime, recipe.name, names_in(recipe))
        error = compile_program(recipe, program.path(folder))
        return replace(program, build_error=error)

    wanted = [recipe for recipe in recipes(tools) if is_wanted(recipe)]
    if not wanted:
        raise UsageError("there is no program for these cases and runtimes")
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        programs = list(pool.map(make, wanted))

    built = {p.runtime: p.path(folder) for p in programs if not p.build_error}
    for runtime in built.keys() & FERRIES:
        needed = [find_library(built[runtime], name) for name in (LIBOMP, "libferry.so.0")]
        bundle_libraries(needed, libraries(folder, runtime))
    if "gcc" in built:
        home = find_library(built["gcc"], LIBGOMP[0]).parent
        bundle_libraries([home / name for name in LIBGOMP], libraries(folder, "gcc"))
    if tools.llvm and "llvm" in built:
        bundle_llvm(tools.llvm, folder)
    bundle_runner(folder)
    suite = Suite({name: title for name, _, title in cases}, programs, headline)
    suite.save(folder)
    return suite
