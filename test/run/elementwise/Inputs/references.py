"""What element-wise operations should give: by exact arithmetic, ml_dtypes and ONNX Runtime.

Exact values are long doubles, which on x86-64 hold every double and every 64-bit integer.
"""

from typing import Any

import ml_dtypes
import numpy as np
import onnx.parser
import onnxruntime  # type: ignore[import-untyped]

Array = np.ndarray[Any, Any]
Type = np.dtype[Any]
EXACT = np.longdouble
finfo: Any = ml_dtypes.finfo

# In the order of enum ferry_type.
TYPES = [
    np.dtype(getattr(ml_dtypes, name, name))
    for name in (
        *("bool", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"),
        *("float16", "bfloat16", "float32", "float64"),
        *("float8_e4m3fn", "float8_e4m3fnuz", "float8_e5m2", "float8_e5m2fnuz"),
    )
]
REALS, FLOAT8S = TYPES[9:13], TYPES[13:]
FLOATS = REALS + FLOAT8S


def bits(x: Array) -> Array:
    return x.view(f"u{x.itemsize}")


def exact(x: Array) -> Array:
    if x.dtype == bool:
        return np.asarray(bits(x) != 0, EXACT)
    return (x.astype(np.float64) if x.dtype in FLOATS else x).astype(EXACT)


def last_place(x: Array, kind: Type) -> Array:
    info = finfo(kind)
    exponent = np.where(x == 0, info.minexp, np.maximum(np.frexp(x)[1] - 1, info.minexp))
    return np.asarray(np.ldexp(EXACT(1), exponent - info.nmant))


def round_exactly(x: Array, to: Type, saturate: bool = False) -> Array:
    if to in FLOATS:
        place, largest = last_place(x, to), float(finfo(to).max)
        x = np.rint(x / place) * place
        x = np.where(abs(x) > largest, np.copysign(largest if saturate else np.inf, x), x)
        return x.astype(np.float64).astype(to)
    if to.kind == "b":
        return np.asarray(x != 0)
    limits = np.iinfo(to)
    return np.asarray(np.where(np.isnan(x), 0, x).clip(EXACT(limits.min), EXACT(limits.max)), to)


def exact_cast(x: Array, to: Type, saturate: bool) -> Array:
    if x.dtype.kind in "iu" and to.kind in "iu":
        return x.astype(to)
    return round_exactly(exact(x), to, saturate)


def erf(x: Array) -> Array:
    """By a series whose terms all have one sign. Beyond 7, erf is 1 to 70 bits."""
    x = x.clip(-7, 7)
    term, total, twice_square = x.copy(), x.copy(), 2 * x * x
    for n in range(3, 320, 2):
        term *= twice_square / n
        total += term
    return np.asarray(total * np.exp(-x * x) / np.sqrt(np.arctan(EXACT(1))))


# In the order of enum ferry_unary.
OPERATIONS: dict[str, Any] = {
    "Abs": np.abs,
    "Neg": np.negative,
    "Sign": lambda x: (x > 0).astype(x.dtype) - (x < 0),
    "Not": lambda x: bits(x) == 0,
    "Floor": np.floor,
    "Ceil": np.ceil,
    "Round": np.rint,
    "Reciprocal": np.reciprocal,
    "Sqrt": np.sqrt,
    "Exp": np.exp,
    "Log": np.log,
    "Erf": erf,
    "Sin": np.sin,
    "Cos": np.cos,
}


def ml_dtypes_cast(x: Array, to: Type, saturate: bool) -> Array:
    """For inputs that float holds. ml_dtypes has no casts between its own types, nor saturation."""
    if x.dtype in FLOATS or to in FLOATS:
        x = x.astype(np.float32)
    if saturate:
        largest = float(finfo(to).max)
        x = x.clip(-largest, largest)
    return x.astype(to)


def onnx_type(kind: Type) -> int:
    return onnx.helper.np_dtype_to_tensor_dtype(kind)


def run_onnx(nodes: str, x: Array, to: Type) -> Array:
    """The nodes make y of x."""
    source, target = (onnx.TensorProto.DataType.Name(onnx_type(t)).lower() for t in (x.dtype, to))
    model = onnx.parser.parse_model(
        f'<ir_version: 12, opset_import: ["": 24]> g ({source}[n] x) => ({target}[n] y) {{{nodes}}}'
    )
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    session = onnxruntime.InferenceSession(
        model.SerializeToString(), options, providers=["CPUExecutionProvider"]
    )
    y = np.empty(x.shape, to)
    binding = session.io_binding()
    binding.bind_input("x", "cpu", 0, onnx_type(x.dtype), x.shape, x.ctypes.data)
    binding.bind_output("y", "cpu", 0, onnx_type(to), y.shape, y.ctypes.data)
    session.run_with_iobinding(binding)
    return y


def onnx_cast(x: Array, to: Type, saturate: bool) -> Array:
    flag = f", saturate = {saturate:d}" if to in FLOAT8S else ""
    return run_onnx(f"y = Cast<to = {onnx_type(to)}{flag}>(x)", x, to)


def onnx_cast_strays(x: Array, to: Type, saturate: bool) -> Array:
    """Where ONNX Runtime 1.30 departs from ONNX's definition, and from ml_dtypes."""
    size = abs(exact(x))
    return np.asarray(
        (to == ml_dtypes.float8_e4m3fn and not saturate) & (size >= 480) & (size < 496)  # 448
        | (to == ml_dtypes.float8_e5m2 and not saturate) & (size >= 61440) & (size < 65536)  # NaN
        | (to == x.dtype and saturate) & np.isinf(size)  # unchanged
        | (to.kind == "b" and x.dtype in FLOAT8S) & (size == 0) & (bits(x) != 0)  # true
    )


def onnx_unary(operation: str, x: Array) -> Array:
    """On a CPU, ONNX Runtime works on the 16-bit floats as floats."""
    if x.dtype not in REALS:
        return run_onnx(f"y = {operation}(x)", x, x.dtype)
    nodes = f"a = Cast<to = 1>(x) b = {operation}(a) y = Cast<to = {onnx_type(x.dtype)}>(b)"
    return run_onnx(nodes, x, x.dtype)
