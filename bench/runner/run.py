"""Runs a built suite. Whatever goes wrong in one case, the others still get their turn."""

import contextlib
import os
import select
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from .suite import Program, excerpt, libraries, llvm_wrapper

CHECK_FAILED = 1  # The exit status of a program that reported a failed case.


@dataclass(frozen=True)
class Failure:
    kind: str
    """One word for the table's cell: build, crash, timeout or wrong."""
    reason: str


@dataclass(frozen=True)
class Settings:
    folder: Path
    timeout: float
    shrink: int


@dataclass
class Results:
    """Each round's median in microseconds, or the first failure, by (case, runtime)."""

    rounds: dict[tuple[str, str], list[float]] = field(default_factory=dict)
    failures: dict[tuple[str, str], Failure] = field(default_factory=dict)
    remarks: dict[str, str] = field(default_factory=dict)
    """What passing programs wrote to standard error, such as that they were simulated."""

    def record(self, case: str, runtime: str, outcome: float | Failure) -> None:
        if isinstance(outcome, Failure):
            self.failures.setdefault((case, runtime), outcome)
        else:
            self.rounds.setdefault((case, runtime), []).append(outcome)

    def best(self, case: str, runtime: str) -> float | None:
        """A case that failed in any round has no time."""
        if (case, runtime) in self.failures:
            return None
        return min(self.rounds.get((case, runtime), []), default=None)


def start(
    program: Program, cases: list[str], settings: Settings, errors: IO[bytes]
) -> subprocess.Popen[bytes]:
    command = [str(program.path(settings.folder)), "--shrink", str(settings.shrink)]
    environment = {**os.environ, "OMP_TARGET_OFFLOAD": "mandatory"}
    if program.runtime == "llvm":
        command.insert(0, str(llvm_wrapper(settings.folder)))
    else:
        own = libraries(settings.folder, program.runtime)
        paths = [str(own), os.getenv("LD_LIBRARY_PATH")]
        environment["LD_LIBRARY_PATH"] = os.pathsep.join(filter(None, paths))
    return subprocess.Popen(
        [*command, *cases],
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=errors,
        process_group=0,
    )


def reports(
    process: subprocess.Popen[bytes], timeout: float
) -> Iterator[tuple[str, float | Failure]]:
    """Yields each case as it ends, and raises TimeoutExpired when none ends in time."""
    assert process.stdout
    pipe, unfinished = process.stdout.fileno(), b""
    deadline = time.monotonic() + timeout
    while True:
        left = deadline - time.monotonic()
        if left <= 0 or not select.select([pipe], [], [], left)[0]:
            raise subprocess.TimeoutExpired(process.args, timeout)
        data = os.read(pipe, 4096)
        if not data:
            process.wait(timeout)
            return
        *lines, unfinished = (unfinished + data).split(b"\n")
        for line in lines:
            match line.decode(errors="replace").split():
                case [name, "ok", median, _]:
                    yield name, float(median)
                case [name, "failed", *reason]:
                    yield name, Failure("wrong", " ".join(reason))
                case _:
                    continue
            deadline = time.monotonic() + timeout


def describe_exit(status: int) -> str:
    if status < 0:
        return signal.strsignal(-status) or f"signal {-status}"
    return f"exit status {status}"


def attempt(program: Program, cases: list[str], settings: Settings, results: Results) -> list[str]:
    """Runs the program once. Returns the cases that it never reached."""
    pending, expected_status = list(cases), 0
    kind = cause = ""
    with tempfile.TemporaryFile() as errors:
        with start(program, cases, settings, errors) as process:
            try:
                for case, outcome in reports(process, settings.timeout):
                    if case in pending:
                        pending.remove(case)
                        results.record(case, program.runtime, outcome)
                    if isinstance(outcome, Failure):
                        expected_status = CHECK_FAILED
                if pending or process.returncode != expected_status:
                    kind, cause = "crash", describe_exit(process.returncode)
            except subprocess.TimeoutExpired:
                kind, cause = "timeout", f"no progress in {settings.timeout:g} s"
            finally:
                if process.returncode is None:
                    with contextlib.suppress(ProcessLookupError):
                        os.killpg(process.pid, signal.SIGKILL)
        errors.seek(0)
        said = excerpt(errors.read().decode(errors="replace"))

    if kind:
        if not pending:
            cause += " after the last case"
        culprit = pending.pop(0) if pending else cases[-1]
        reason = f"{cause}: {said}" if said else cause
        results.record(culprit, program.runtime, Failure(kind, reason))
    elif said:
        results.remarks.setdefault(program.runtime, said)
    return pending


def run_program(program: Program, settings: Settings, results: Results) -> None:
    def fail_all(kind: str, reason: str) -> None:
        for case in cases:
            results.record(case, program.runtime, Failure(kind, reason))

    cases = [c for c in program.cases if (c, program.runtime) not in results.failures]
    if program.build_error:
        fail_all("build", program.build_error)
        return
    try:
        while cases:
            cases = attempt(program, cases, settings, results)
    except OSError as error:
        fail_all("crash", f"cannot start: {error}")


def run(programs: list[Program], settings: Settings, rounds: int) -> Results:
    results = Results()
    for number in range(1, rounds + 1):
        for program in programs:
            began = time.monotonic()
            run_program(program, settings, results)
            name, took = f"{program.runtime}/{program.name}", time.monotonic() - began
            print(f"round {number}: {name} {took:.1f} s", file=sys.stderr)
    return results
