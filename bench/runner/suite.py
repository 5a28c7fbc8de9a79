"""A built suite: a relocatable folder of programs, and the manifest that describes it."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

MANIFEST = "manifest.json"

# Each runtime is a column of the table and a subfolder of the suite.
FERRIES = {"ferry": "Ferry", "cxx": "Ferry C++", "fortran": "Ferry Fortran"}
RUNTIMES = {**FERRIES, "llvm": "LLVM", "gcc": "GCC", "cuda": "CUDA", "cub": "CUB"}


class UsageError(Exception):
    """A mistake that the user can correct, reported without a traceback."""


@dataclass(frozen=True)
class Program:
    """One executable, or the reason that there is none."""

    runtime: str
    name: str
    cases: list[str]
    build_error: str | None = None

    def path(self, folder: Path) -> Path:
        return folder / self.runtime / self.name


@dataclass(frozen=True)
class Suite:
    titles: dict[str, str]
    """Every case's description by its name, in the order of the table."""
    programs: list[Program]
    headline: list[str]
    """The cases that the summary is over."""

    def save(self, folder: Path) -> None:
        (folder / MANIFEST).write_text(json.dumps(asdict(self), indent=1) + "\n")

    @staticmethod
    def load(folder: Path) -> "Suite":
        try:
            manifest = json.loads((folder / MANIFEST).read_text())
        except FileNotFoundError:
            raise UsageError(f"{folder} holds no suite: run 'build' first") from None
        programs = [Program(**program) for program in manifest["programs"]]
        return Suite(manifest["titles"], programs, manifest["headline"])


def libraries(folder: Path, runtime: str) -> Path:
    return folder / ("ferry" if runtime in FERRIES else runtime) / "lib"


def llvm_wrapper(folder: Path) -> Path:
    return folder / "llvm" / "run" / "with"


def excerpt(output: str, limit: int = 3) -> str:
    """The lines of a tool's output that most likely say what went wrong."""
    lines = [line.strip() for line in output.splitlines() if line.strip()]
    errors = [line for line in lines if "error" in line.lower()]
    return " | ".join((errors or lines)[:limit])
