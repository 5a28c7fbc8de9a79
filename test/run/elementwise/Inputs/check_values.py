"""usage: check_values.py PROGRAM

Asks values.c for every cast and operation: on all values of the 8- and 16-bit types, and on edge
cases and seeded samples of the others. Prints the largest errors, and what is wrong.
"""

import struct
import subprocess
import sys

import numpy as np
import references as ref
from references import EXACT, FLOAT8S, FLOATS, OPERATIONS, REALS, TYPES, Array, Type, bits, exact

CAST = -1
PLACES = ("array", "kernel", "host")
SAMPLES = 4096
# docs/elementwise.md states these, by the type's size. All else is correctly rounded.
APPROXIMATE = ("Exp", "Log", "Erf", "Sin", "Cos")
MOST_ULPS = {2: 0.51, 4: 2.5, 8: 2.5}


def boundaries(random: np.random.Generator) -> Array:
    """Where casts change their results: at ties, powers of two and the ends of ranges."""
    points = [np.ldexp(EXACT(1), np.r_[-1074, -1022, -150:-124, -26:66, 127, 128, 1023])]
    for kind in FLOATS[:3] + FLOAT8S:
        codes = (
            np.arange(256) if kind.itemsize == 1 else random.integers(256**kind.itemsize, size=600)
        )
        info = ref.finfo(kind)
        values = abs(exact(codes.astype(f"u{kind.itemsize}").view(kind)))
        values = np.r_[values[np.isfinite(values)], 0, float(info.max)]
        points.append(values + ref.last_place(values, kind) / 2)
    points += [np.arange(0, 260, 0.5), np.arange(1, 64) * 2 * np.arctan(EXACT(1)), [np.inf, np.nan]]
    positive = np.concatenate(points)
    return np.asarray(np.r_[positive, -positive])


def inputs(kind: Type) -> Array:
    unsigned = np.dtype(f"u{kind.itemsize}")
    if kind.itemsize <= 2:
        return np.arange(256**kind.itemsize).astype(unsigned).view(kind)
    random = np.random.default_rng(TYPES.index(kind))
    # A tie's neighbours show a cast that rounds twice.
    centres = bits(ref.round_exactly(boundaries(random), kind))
    noise = np.frombuffer(random.bytes(SAMPLES * kind.itemsize), kind)
    spread = random.normal(size=SAMPLES) * 2 ** random.uniform(-8, 66, SAMPLES)
    common = np.r_[spread, random.uniform(-4, 4, SAMPLES), random.uniform(-110, 110, SAMPLES)]
    others = bits(np.r_[noise, ref.round_exactly(common.astype(EXACT), kind)])
    return np.unique(np.r_[centres - 1, centres, centres + 1, others]).view(kind)


def differs(a: Array, b: Array) -> Array:
    """One NaN is as good as another."""
    both_nan = np.isnan(a) & np.isnan(b) if a.dtype in FLOATS else False
    return np.asarray((bits(a) != bits(b)) & ~np.asarray(both_nan))


def takes(operation: str, kind: Type) -> bool:
    others = {"Abs": "iu", "Sign": "iu", "Neg": "i", "Not": "b"}.get(operation, "")
    return operation != "Not" if kind in REALS else kind.kind in others


class Checker:
    def __init__(self, program: str) -> None:
        self.process = subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.wrong = 0

    def ask(self, operation: int, x: Array, to: Type, saturate: bool) -> dict[str, Array]:
        assert self.process.stdin and self.process.stdout
        header = operation, TYPES.index(x.dtype), TYPES.index(to), saturate, len(x)
        self.process.stdin.write(struct.pack("5i", *header) + x.tobytes())
        self.process.stdin.flush()
        answer = self.process.stdout.read(len(PLACES) * len(x) * to.itemsize)
        return dict(zip(PLACES, np.frombuffer(answer, to).reshape(-1, len(x)), strict=True))

    def report(self, title: str, is_wrong: Array, x: Array, got: Array, wanted: Array) -> None:
        if is_wrong.any():
            self.wrong += 1
            i = is_wrong.argmax()
            shown = (f"{a[i]} ({bits(a)[i]:#x})" for a in (x, got, wanted))
            print(f"{title}: {is_wrong.sum()} wrong;", "{} gives {}, not {}".format(*shown))

    def cast(self, x: Array, to: Type, saturate: bool) -> None:
        title = f"{x.dtype} to {to}{', saturated' * saturate}"
        wanted = ref.exact_cast(x, to, saturate)
        results = self.ask(CAST, x, to, saturate)
        for place, got in results.items():
            self.report(f"{title}, {place}", differs(got, wanted), x, got, wanted)
        if x.itemsize > 2:
            return
        # What the others do is undefined out of an integer's range, and for a bool beyond 1.
        got, value = results["array"], exact(x)
        is_defined = bits(x) <= 1 if x.dtype == bool else np.full(len(x), True)
        if x.dtype in FLOATS and to.kind in "iu":
            is_defined = np.trunc(value) == exact(wanted)
        for name, theirs, counts in (
            ("ml_dtypes", ref.ml_dtypes_cast(x, to, saturate), True),
            (
                "ONNX Runtime",
                ref.onnx_cast(x, to, saturate),
                ~ref.onnx_cast_strays(x, to, saturate),
            ),
        ):
            is_wrong = differs(got, theirs) & is_defined & counts
            self.report(f"{title}, {name}", is_wrong, x, got, theirs)

    def unary(self, operation: str, x: Array) -> None:
        title, kind = f"{operation} of {x.dtype}", x.dtype
        function = OPERATIONS[operation]
        value = function(exact(x) if kind in REALS else x)
        wanted = ref.round_exactly(value, kind) if kind in REALS else value
        # A long double has too few spare bits to round these for a double.
        if kind == np.float64 and operation in ("Reciprocal", "Sqrt"):
            wanted = function(x)
        results = self.ask(list(OPERATIONS).index(operation), x, kind, False)
        for place, got in results.items():
            is_wrong = differs(got, wanted)
            if operation in APPROXIMATE:
                ulps = abs(exact(got) - value) / ref.last_place(value, kind)
                is_wrong &= ~(ulps <= MOST_ULPS[kind.itemsize]) | (value == 0)
                print(f"{title}, {place}: {ulps[np.isfinite(ulps)].max():.4f} ulps")
            self.report(f"{title}, {place}", is_wrong, x, got, wanted)
        if kind.itemsize <= 2:
            self.unary_of_peers(operation, x, results["array"])

    def unary_of_peers(self, operation: str, x: Array, got: Array) -> None:
        peers = {"ONNX Runtime": ref.onnx_unary(operation, x)}
        if operation != "Erf":
            peers["ml_dtypes"] = (np.sign if operation == "Sign" else OPERATIONS[operation])(x)
        for name, theirs in peers.items():
            is_wrong = differs(got, theirs)
            if operation in APPROXIMATE:
                is_wrong &= abs(bits(got).astype(int) - bits(theirs)) > 1
            elif operation == "Sign":
                is_wrong &= abs(exact(x)) > 0
            elif operation == "Not":
                is_wrong &= bits(x) <= 1
            self.report(f"{operation} of {x.dtype}, {name}", is_wrong, x, got, theirs)


def main() -> int:
    np.seterr(all="ignore")
    checker = Checker(sys.argv[1])
    casts = [(to, False) for to in TYPES] + [(to, True) for to in FLOAT8S]
    operations = 0
    for kind in TYPES:
        x = inputs(kind)
        for to, saturate in casts:
            checker.cast(x, to, saturate)
        for operation in OPERATIONS:
            if takes(operation, kind):
                checker.unary(operation, x)
                operations += 1
    checker.process.communicate()
    print(f"{len(TYPES) * len(casts)} casts and {operations} operations, {checker.wrong} wrong")
    return checker.process.returncode or checker.wrong != 0


if __name__ == "__main__":
    sys.exit(main())
