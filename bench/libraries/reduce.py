#!/usr/bin/env python3
"""Times reduce-copy beside a copy on the device, and Adasum's pair step beside PyTorch.

Build the library with
  ferry-cc --offload-arch=sm_90 -shared -fPIC bench/libraries/reduce.c -lferry-reduce -o reduce.so
and run this on the GPU's node, with PyTorch. A time is the median from a call to its end, as the
host sees it, and every result is checked. The exit status tells of wrong results, not of slow ones.
"""

import argparse
import ctypes
import importlib
import json
import random
import statistics
import sys
import time
import traceback
from collections.abc import Callable
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

Tensor = Any
Row = dict[str, Any]

# The values of enum ferry_type and enum ferry_reduction, by PyTorch's names.
TYPES = {"float32": 11, "float16": 9, "bfloat16": 10, "float64": 12}
REDUCTIONS = {"add": 0, "minimum": 1, "maximum": 2}
UNROLLS = (1, 2, 4)
SOURCES = (2, 4, 8)
ARRAY_BYTES = 512 << 20
COPY_TARGET = 0.9
ADASUM_TARGET = 2
MEASURE_SECONDS = 0.012
# With more layers, a loop over them is far slower than PyTorch's segmented sums.
MOST_LOOPED_LAYERS = 200


def adasum_cases(shrink: int) -> dict[str, list[int]]:
    draw = random.Random(1)
    cases = {f"2^{bits}": [max((1 << bits) // shrink, 8)] for bits in (10, 16, 20, 24, 26)}
    # A network's weights and biases: a few long layers among many short ones.
    cases["160 layers"] = [
        max((1 << draw.randint(*((12, 21) if i % 2 else (6, 11)))) // shrink, 8) for i in range(160)
    ]
    for layers, length in ((1000, 4096), (10000, 256)):
        cases[f"{layers} layers"] = [
            draw.randint(length // 2, length * 3 // 2) for _ in range(max(layers // shrink, 3))
        ]
    return cases


class Bench:
    def __init__(self, options: argparse.Namespace) -> None:
        self.deadline = time.monotonic() + options.seconds
        self.options = options
        self.rows: list[Row] = []
        self.ferry = ctypes.CDLL(str(options.library.resolve()))
        size, pointer, number = ctypes.c_size_t, ctypes.c_void_p, ctypes.c_int
        signatures: dict[str, list[Any]] = {
            "omp_target_alloc": [pointer, size, number],
            "ferry_device_name": [ctypes.c_char_p, number],
            "ferry_device_target": [ctypes.c_char_p, number],
            "ferry_adasum_pair": [number, pointer, pointer, pointer, pointer, size, number, number],
            "ferry_reduce_copy_unrolled": [number, pointer, size, pointer, size, size]
            + [number] * 4,
        }
        for name, (result, *parameters) in signatures.items():
            routine = getattr(self.ferry, name)
            routine.restype, routine.argtypes = result, parameters
        self.name = self.ferry.ferry_device_name(0).decode()
        if self.name == "host":
            sys.exit("reduce.py: there is no device")
        self.is_simulated = self.name == "simulator"
        self.shrink = 2048 if self.is_simulated else 1
        self.unroll = self.ferry.ferry_reduce_copy_unroll(0)
        self.torch = importlib.import_module("torch")
        self.torch.manual_seed(1)
        self.arrays = [self.allocate(ARRAY_BYTES // self.shrink) for _ in range(max(SOURCES) + 1)]
        print(f"{self.name}, PyTorch {self.torch.__version__}", flush=True)
        if self.is_simulated:
            print("This is a rehearsal with PyTorch on the CPU: its times mean nothing.")

    def allocate(self, size: int) -> Tensor:
        """Ferry's memory, as a tensor of bytes."""
        address = self.ferry.omp_target_alloc(size, 0)
        if not address:
            sys.exit("reduce.py: the device is out of memory")
        if self.is_simulated:
            memory = (ctypes.c_char * size).from_address(address)
            return self.torch.frombuffer(memory, dtype=self.torch.uint8)
        interface = {"shape": (size,), "typestr": "|u1", "data": (address, False), "version": 2}
        return self.torch.as_tensor(
            SimpleNamespace(__cuda_array_interface__=interface), device="cuda"
        )

    def wait(self) -> None:
        if not self.is_simulated:
            self.torch.cuda.synchronize()

    def microseconds(self, call: Callable[[], object]) -> float:
        self.wait()
        call()
        times: list[float] = []
        while len(times) < 5 or sum(times) < MEASURE_SECONDS:
            start = time.perf_counter()
            call()
            times.append(time.perf_counter() - start)
        return 1e6 * statistics.median(times)

    def time_torch(self, call: Callable[[], object]) -> float:
        return self.microseconds(lambda: (call(), self.wait()))  # type: ignore[func-returns-value]

    def time_ferry(self, result: Tensor, routine: Any, *arguments: object) -> float:
        result.fill_(float("nan"))
        self.wait()
        if status := routine(*arguments):
            raise RuntimeError(f"{routine.__name__} returned {status}")
        return self.microseconds(partial(routine, *arguments))

    def run(self, measure: Callable[[], Row], **row: object) -> None:
        """Adds a row, whatever becomes of it."""
        if time.monotonic() > self.deadline:
            row["error"] = "out of time"
        else:
            try:
                row |= measure()
            except Exception as error:  # noqa: BLE001
                traceback.print_exc()
                row["error"] = repr(error)
        self.rows.append(row)
        words = (f"{k}={v:.2f}" if isinstance(v, float) else f"{k}={v}" for k, v in row.items())
        print(*words, flush=True)
        if self.options.json:
            self.options.json.write_text(json.dumps({"device": self.name, "rows": self.rows}))

    def typed_arrays(self, name: str) -> list[Tensor]:
        return [array.view(getattr(self.torch, name)) for array in self.arrays]

    # --- Reduce-copy ---

    def reduce_copy(
        self, name: str, sources: int, unroll: int, reduction: str, skew: int, copy_us: float
    ) -> Row:
        """With a skew, each array starts so many elements after the one before."""
        arrays = self.typed_arrays(name)[: sources + 1]
        count = len(arrays[0]) - skew * sources
        result, *inputs = (array[i * skew :][:count] for i, array in enumerate(arrays))
        to = (ctypes.c_void_p * 1)(result.data_ptr())
        of = (ctypes.c_void_p * sources)(*(array.data_ptr() for array in inputs))
        arguments = (to, 1, of, sources, count, TYPES[name], REDUCTIONS[reduction], unroll, 0)
        us = self.time_ferry(result, self.ferry.ferry_reduce_copy_unrolled, *arguments)
        total = inputs[0] if name == "float64" else inputs[0].float()
        for array in inputs[1:]:
            total = getattr(self.torch, reduction)(total, array)
        return {
            "us": us,
            "GB/s": (sources + 1) * count * result.element_size() / us / 1e3,
            "of_copy": (sources + 1) / us / (2 / copy_us),
            "correct": self.torch.equal(total.to(result.dtype), result),
        }

    def run_reduce_copy(self, name: str) -> None:
        result, *inputs = self.typed_arrays(name)
        for array in inputs:
            array.normal_()
        copy_us = self.time_torch(lambda: result.copy_(inputs[0]))
        speed = 2 * len(self.arrays[0]) / copy_us / 1e3
        self.run(lambda: {"us": copy_us, "GB/s": speed}, case="copy", type=name)
        cases = [(sources, unroll, "add", 0) for sources in SOURCES for unroll in UNROLLS]
        cases += [(4, self.unroll, "maximum", 0), (4, self.unroll, "add", 1)]
        for sources, unroll, reduction, skew in cases:
            self.run(
                partial(self.reduce_copy, name, sources, unroll, reduction, skew, copy_us),
                case="reduce-copy" if (reduction, skew) == ("add", 0) else "other",
                type=name,
                sources=sources,
                unroll=unroll,
                reduction=reduction,
                skew=skew,
            )

    # --- Adasum ---

    def coefficients(self, a: Tensor, b: Tensor, dot: Callable[..., Tensor]) -> list[Tensor]:
        x, y = a.double(), b.double()
        product, norms = dot(x, y), (dot(x, x), dot(y, y))
        return [self.torch.where(n < 2.0**-511, 1.0, 1 - product / (2 * n)) for n in norms]

    def by_loop(self, a: Tensor, b: Tensor, lengths: list[int], mix: Callable[..., Tensor]) -> Any:
        if len(lengths) > 1:
            layers = zip(a.split(lengths), b.split(lengths), strict=True)
            return self.torch.cat([self.by_loop(x, y, [len(x)], mix) for x, y in layers])
        return mix(a, b, *self.coefficients(a, b, self.torch.dot))

    def adasum(self, name: str, lengths: list[int]) -> Row:
        torch = self.torch
        result, a, b = (array[: sum(lengths)] for array in self.typed_arrays(name)[:3])
        a.normal_()
        b.normal_().add_(a, alpha=0.5)
        table = (ctypes.c_size_t * len(lengths))(*lengths)
        arguments = (*(x.data_ptr() for x in (result, a, b)), table, len(lengths), TYPES[name], 0)
        us = self.time_ferry(result, self.ferry.ferry_adasum_pair, *arguments)

        ways: list[Callable[..., Tensor]] = []
        if len(lengths) <= MOST_LOOPED_LAYERS:
            ways.append(lambda a, b, mix: self.by_loop(a, b, lengths, mix))
        if len(lengths) > 1:
            sizes = torch.tensor(lengths, device=a.device)
            layer_of = torch.repeat_interleave(sizes).int()

            def dot(x: Tensor, y: Tensor) -> Tensor:
                return torch.segment_reduce(x * y, "sum", lengths=sizes, unsafe=True)

            def by_segments(a: Tensor, b: Tensor, mix: Callable[..., Tensor]) -> Tensor:
                pair = self.coefficients(a, b, dot)
                return mix(a, b, *(c.to(a.dtype).index_select(0, layer_of) for c in pair))

            ways.append(by_segments)

        def formula(a: Tensor, b: Tensor, of_a: Tensor, of_b: Tensor) -> Tensor:
            return of_a * a + of_b * b

        def fused(a: Tensor, b: Tensor, of_a: Tensor, of_b: Tensor) -> Tensor:
            return torch.addcmul(of_a * a, of_b, b)

        times = [self.time_torch(partial(way, a, b, formula)) for way in ways]
        best = ways[times.index(min(times))]
        expected = best(a.double(), b.double(), formula)
        margin = torch.finfo(a.dtype).eps * (expected.abs() + 1e-3) + 1e-11
        return {
            "us": us,
            "torch_us": min(times),
            "speedup": min(times) / us,
            "over_addcmul": self.time_torch(partial(best, a, b, fused)) / us,
            "correct": bool(((result - expected).abs() <= margin).all()),
        }

    def run_adasum(self, name: str) -> None:
        for size, lengths in adasum_cases(self.shrink).items():
            self.run(partial(self.adasum, name, lengths), case="adasum", type=name, size=size)

    # --- The summary ---

    def summarise(self) -> None:
        copies = [row for row in self.rows if "of_copy" in row and row["case"] == "reduce-copy"]
        shares = {u: [row["of_copy"] for row in copies if row["unroll"] == u] for u in UNROLLS}
        shares = {unroll: values for unroll, values in shares.items() if values}
        for unroll, values in shares.items():
            used = " (in use)" if unroll == self.unroll else ""
            print(f"reduce-copy, unroll {unroll}{used}, of a copy:", verdict(values, COPY_TARGET))
        if shares:
            best = max(shares, key=lambda unroll: statistics.geometric_mean(shares[unroll]))
            target = self.ferry.ferry_device_target(0).decode().partition(":")[0]
            processors = self.ferry.ferry_device_processors(0)
            print(f'for the table in lib/reduce/unroll.c: {{"{target}", {processors}, {best}}},')
        for name in TYPES:
            if values := [r["speedup"] for r in self.rows if "speedup" in r and r["type"] == name]:
                print(f"Adasum, {name}, over PyTorch:", verdict(values, ADASUM_TARGET))


def verdict(values: list[float], target: float) -> str:
    misses = sum(value < target for value in values)
    outcome = f"{misses} of {len(values)} MISS" if misses else f"all {len(values)} reach"
    middle = statistics.median(values)
    return f"{min(values):.2f} to {max(values):.2f}, median {middle:.2f}; {outcome} {target}"


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        epilog="With FERRY_DEVICE=sim it rehearses on small arrays, and needs no GPU.",
    )
    parser.add_argument("library", type=Path)
    parser.add_argument("--json", type=Path, help="write all rows to this file")
    parser.add_argument("--seconds", type=float, default=23, help="start no row after so long")
    bench = Bench(parser.parse_args())
    for name in TYPES:
        bench.run_reduce_copy(name)
        bench.run_adasum(name)
    bench.summarise()
    bad = sum("error" in row or not row.get("correct", True) for row in bench.rows)
    print(f"{len(bench.rows)} rows, {bad} wrong or not measured")
    return int(bad > 0)


if __name__ == "__main__":
    sys.exit(main())
