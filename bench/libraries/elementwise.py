#!/usr/bin/env python3
"""Times Ferry's element-wise operations and casts beside PyTorch's and a device-to-device copy.

LIBRARY is elementwise.c, built with `ferry-cc -O2 -shared -fPIC ... -lferry-elementwise -lm`.
Each time is the lesser of two medians of calls that are waited for: Ferry's made from C, and
PyTorch's from Python, into an existing tensor. A size is that of the wider array. Where Ferry runs
on the simulator, PyTorch uses the CPU.
"""

import argparse
import ctypes
import importlib
import json
import math
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from fnmatch import fnmatch
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

# PyTorch's names, in the order of enum ferry_type and enum ferry_unary.
TYPES = (
    *("bool", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"),
    *("float16", "bfloat16", "float32", "float64"),
    *("float8_e4m3fn", "float8_e4m3fnuz", "float8_e5m2", "float8_e5m2fnuz"),
)
OPERATIONS = (
    *("abs", "neg", "sign", "logical_not", "floor", "ceil", "round", "reciprocal", "sqrt"),
    *("exp", "log", "erf", "sin", "cos"),
)
CAST = -1
BAD_TYPE = 2
# Each side's result may be two places from the exact one.
MOST_PLACES_APART = 4

KIB, MIB, GIB = 1 << 10, 1 << 20, 1 << 30
SMALL = 4 * KIB
# How many elements the source and the destination lie beyond a cache line.
OFFSETS = {"aligned": (0, 0), "skewed": (3, 2), "shifted": (1, 1)}
# The most telling first, as time may run out.
PASSES = (
    *((GIB, "aligned"), (SMALL, "aligned"), (GIB, "skewed")),
    *((size, "aligned") for size in (16 * MIB, MIB, 64 * KIB, 128 * MIB, 8)),
    *((SMALL, "skewed"), (16 * MIB, "skewed"), (GIB, "shifted")),
)
BLOCK_BYTES = MIB
ROWS_SHOWN = 6
TURNS = 2


@dataclass(frozen=True)
class Case:
    operation: int
    source: str
    target: str

    def __str__(self) -> str:
        if self.operation == CAST:
            return f"{self.source}>{self.target}"
        return f"{OPERATIONS[self.operation]}:{self.source}"


@dataclass
class Row:
    case: str
    size: int
    alignment: str
    is_right: bool
    ferry_us: float
    torch_us: float
    # That of a copy of as many bytes read and written, at its rate for this size.
    copy_us: float
    other_builds_us: dict[str, float]


class Ferry:
    def __init__(self, path: Path) -> None:
        self.name = path.stem
        self.library = ctypes.CDLL(str(path.resolve()))
        self.library.allocate.restype = ctypes.c_void_p
        self.library.device_name.restype = ctypes.c_char_p
        self.device: str = self.library.device_name().decode()

    def allocate(self, size: int) -> int:
        return int(self.library.allocate(ctypes.c_size_t(size)) or sys.exit("out of memory"))

    def call(self, case: Case, to: int, source: int, count: int, calls: int) -> tuple[int, float]:
        seconds = (ctypes.c_double * calls)()
        status = self.library.time_calls(
            case.operation,
            *(ctypes.c_void_p(to), TYPES.index(case.target)),
            *(ctypes.c_void_p(source), TYPES.index(case.source)),
            *(ctypes.c_size_t(count), calls, seconds),
        )
        return status, 1e6 * statistics.median(seconds)

    def cases(self) -> Iterator[Case]:
        for source in TYPES:
            for case in (Case(i, source, source) for i in range(len(OPERATIONS))):
                if self.call(case, 0, 0, 0, 1)[0] != BAD_TYPE:
                    yield case
            yield from (Case(CAST, source, target) for target in TYPES)


class Bench:
    def __init__(self, builds: list[Ferry], largest: int) -> None:
        self.builds = builds
        self.torch: Any = importlib.import_module("torch")
        self.torch.set_num_threads(1)
        self.on_gpu = builds[0].device != "simulator"
        self.wait = self.torch.cuda.current_stream().synchronize if self.on_gpu else lambda: None
        room = (largest // BLOCK_BYTES + 1) * BLOCK_BYTES
        self.source, self.ours, self.theirs = (self.buffer(room) for _ in range(3))
        self.blocks = {name: self.random_block(name) for name in TYPES}

    def buffer(self, size: int) -> Any:
        address = self.builds[0].allocate(size)
        if not self.on_gpu:
            memory = (ctypes.c_uint8 * size).from_address(address)
            return self.torch.frombuffer(memory, dtype=self.torch.uint8)
        interface = {"shape": (size,), "typestr": "|u1", "data": (address, False), "version": 2}
        return self.torch.as_tensor(
            SimpleNamespace(__cuda_array_interface__=interface), device="cuda"
        )

    def random_block(self, name: str) -> Any:
        """Values that every operation and type takes, but all values of the 8-bit integers."""
        torch, kind = self.torch, getattr(self.torch, name)
        torch.manual_seed(1)
        values = torch.rand(BLOCK_BYTES // kind.itemsize, dtype=torch.float64)
        if name in ("bool", "int8", "uint8"):
            block = (values * (2 if name == "bool" else 256)).to(torch.uint8)
        else:
            block = (values * 80 + 0.02).to(kind).view(torch.uint8)
        return block.to(self.source.device)

    def view(self, buffer: Any, name: str, offset: int, count: int) -> Any:
        return buffer.view(getattr(self.torch, name))[offset : offset + count]

    def time_torch(self, work: Callable[[], object], calls: int) -> float:
        times, wait, clock = [], self.wait, time.perf_counter
        for _ in range(calls):
            start = clock()
            work()
            wait()
            times.append(clock() - start)
        return 1e6 * statistics.median(times)

    def agree(self, case: Case, ours: Any, theirs: Any) -> bool:
        integer = getattr(self.torch, f"int{8 * ours.itemsize}")
        a, b = ours.view(integer), theirs.view(integer)
        if self.torch.equal(a, b):
            return True
        # PyTorch rounds twice on the way to a narrow float.
        most = MOST_PLACES_APART if case.operation != CAST and ours.itemsize > 2 else 1
        least, largest = self.torch.aminmax(a - b)
        return "float" in case.target and -most <= int(least) and int(largest) <= most

    def measure(self, case: Case, size: int, alignment: str, calls: int, copy_us: float) -> Row:
        sizes = [getattr(self.torch, name).itemsize for name in (case.source, case.target)]
        count = size // max(sizes)
        source_offset, offset = OFFSETS[alignment]
        x = self.view(self.source, case.source, source_offset, count)
        ours, theirs = (self.view(b, case.target, offset, count) for b in (self.ours, self.theirs))
        if case.operation == CAST:
            work = partial(theirs.copy_, x)
        else:
            # PyTorch has no operations on the wider unsigned types.
            kind = getattr(self.torch, case.source.removeprefix("u" * (sizes[0] > 1)))
            function = getattr(self.torch, OPERATIONS[case.operation])
            work = partial(function, x.view(kind), out=theirs.view(kind))
        self.ours[: (offset + count) * sizes[1]].fill_(0xA5)
        torch_us, is_right = math.inf, True
        times = {ferry.name: math.inf for ferry in self.builds}
        for turn in range(TURNS if self.on_gpu else 1):
            torch_us = min(torch_us, self.time_torch(work, calls))
            for ferry in self.builds:
                status, us = ferry.call(case, ours.data_ptr(), x.data_ptr(), count, calls)
                times[ferry.name] = min(times[ferry.name], us)
                if turn == 0 and ferry is self.builds[0]:
                    is_right = status == 0 and self.agree(case, ours, theirs)
        ferry_us = times.pop(self.builds[0].name)
        copy_us *= sum(sizes) / (2 * max(sizes))
        return Row(str(case), size, alignment, is_right, ferry_us, torch_us, copy_us, times)

    def run(self, cases: list[Case], size: int, alignment: str) -> Iterator[Row]:
        calls = 1 if not self.on_gpu else 3 if size >= GIB else 9 if size > 16 * MIB else 31
        copy = partial(self.theirs[:size].copy_, self.source[:size])
        copy_us, filled = self.time_torch(copy, 3 * calls), None
        for case in cases:
            if case.source != filled:
                filled = case.source
                self.source.view(-1, BLOCK_BYTES).copy_(self.blocks[filled])
            try:
                yield self.measure(case, size, alignment, calls, copy_us)
            except RuntimeError as error:
                print(f"{case}: PyTorch failed: {str(error).splitlines()[0]}")


def judge(title: str, rows: list[Row], ratio: Callable[[Row], float], target: float) -> None:
    if not rows:
        return
    rows = sorted(rows, key=ratio)
    print(
        f"{title}: {sum(ratio(row) >= target for row in rows)} of {len(rows)} reach {target};",
        f"median {statistics.median(map(ratio, rows)):.2f}",
    )
    for row in rows[:ROWS_SHOWN]:
        print(
            f"  {ratio(row):5.2f} {row.case:32} {row.size:10} B {row.alignment:8}",
            f"Ferry {row.ferry_us:.1f} us, PyTorch {row.torch_us:.1f}, copy {row.copy_us:.1f}",
        )


def summarize(rows: list[Row], largest: int) -> None:
    def speed_up(row: Row) -> float:
        return row.torch_us / row.ferry_us

    large = [row for row in rows if row.size == largest]
    judge("large, share of a copy's bandwidth", large, lambda r: r.copy_us / r.ferry_us, 0.9)
    judge("small, speed-up over PyTorch", [r for r in rows if r.size <= SMALL], speed_up, 1.5)
    judge("all, speed-up over PyTorch", rows, speed_up, 1)
    for name in rows[0].other_builds_us if rows else ():
        gains = sorted(row.ferry_us / row.other_builds_us[name] for row in large)
        shown = (f"{gain:.3f}" for gain in (gains[0], statistics.median(gains), gains[-1]))
        print(f"large, speed-up of {name}: least, median and most are", *shown)
    wrong = [f"{row.case}@{row.size}/{row.alignment}" for row in rows if not row.is_right]
    print(f"{len(rows)} rows, {len(wrong)} wrong", *wrong[:ROWS_SHOWN])


def main() -> int:
    start = time.monotonic()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path, nargs="+", help="further ones are only timed")
    parser.add_argument("--json", type=Path, help="where to write all rows")
    parser.add_argument("--only", default="*", help="a pattern such as 'sin:*' or '*>float16'")
    parser.add_argument("--largest", type=int, default=GIB, help="cuts sizes to so many bytes")
    parser.add_argument("--seconds", type=float, default=60, help="starts no row after so long")
    options = parser.parse_args()

    builds = [Ferry(path) for path in options.library]
    bench = Bench(builds, options.largest)
    cases = [case for case in builds[0].cases() if fnmatch(str(case), options.only)]
    print(f"{builds[0].device}, PyTorch {bench.torch.__version__}, {len(cases)} cases", flush=True)
    rows: list[Row] = []
    for size, alignment in dict.fromkeys((min(s, options.largest), a) for s, a in PASSES):
        done = []
        for row in bench.run(cases, size, alignment):
            done.append(row)
            if time.monotonic() - start > options.seconds:
                break
        rows += done
        medians = (
            f"{name} {statistics.median([getattr(r, f'{name}_us') for r in done] or [0]):.1f} us"
            for name in ("ferry", "torch", "copy")
        )
        elapsed = time.monotonic() - start
        print(f"{elapsed:4.1f} s: {size} B {alignment}, {len(done)} rows:", *medians, flush=True)
        if options.json:
            options.json.write_text(json.dumps([asdict(row) for row in rows]))
        if elapsed > options.seconds:
            print("out of time")
            break
    summarize(rows, options.largest)
    return not all(row.is_right for row in rows)


if __name__ == "__main__":
    sys.exit(main())
