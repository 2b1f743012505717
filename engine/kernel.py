"""Compiled loops for building. A look-up never imports this module: numba is slow to load."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba.extending import intrinsic

from firth.engine.arrays import Ints

F = TypeVar("F", bound=Callable[..., Any])


def kernel(function: F) -> F:
    """Compile on first use, keep the machine code on disk, and let other threads run meanwhile."""
    return cast(F, numba.njit(cache=True, nogil=True)(function))


def rough_kernel(function: F) -> F:
    """A kernel that works on many floats at once: sums may be reordered, and divisions go unchecked."""
    return cast(F, numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")(function))


def _prefetch(_typing: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        byte_pointer, flag = ir.IntType(8).as_pointer(), ir.IntType(32)
        address = builder.bitcast(builder.gep(data, [arguments[1]]), byte_pointer)
        declared = ir.FunctionType(ir.VoidType(), [byte_pointer, flag, flag, flag])
        instruction = builder.module.declare_intrinsic("llvm.prefetch", [byte_pointer], declared)
        builder.call(instruction, [address, flag(0), flag(3), flag(1)])  # to read, to keep, data

    return numba.void(array, numba.int64), emit


# In a kernel, start fetching array.flat[index] into the cache, for a loop that will want it soon.
prefetch = cast(Callable[[Ints, int], None], intrinsic(_prefetch))
