"""A Numba value that holds one cache line of floats and computes on all of them at once.

LLVM does not reliably vectorise a short inner loop, nor keep its running sums in registers. This type does both, and
compiles to whatever vector instructions the processor has.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import models, overload, register_model

LINE_BYTES = 64

# Its own annotations keep the typing context among the arguments, though callers do not pass it.
intrinsic: Any = extending.intrinsic


class Lanes(types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"Lanes({dtype})")


@register_model(Lanes)
class LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        element = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, 8 * LINE_BYTES // lanes.dtype.bitwidth))


def _row_pointer(context: Any, builder: Any, signature: Any, arguments: Any) -> tuple[Any, Any]:
    array, row = signature.args[:2]
    vector = context.get_value_type(Lanes(array.dtype))
    data = cgutils.create_struct_proxy(array)(context, builder, value=arguments[0]).data
    offset = context.cast(builder, arguments[1], row, types.intp)
    return builder.gep(builder.bitcast(data, vector.as_pointer()), [offset], source_etype=vector), vector


@intrinsic
def load(_typing: Any, array: Any, row: Any) -> Any:
    """A row of a C-contiguous array whose rows are one cache line long."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointer, vector = _row_pointer(context, builder, signature, arguments)
        return builder.load(pointer, align=1, typ=vector)

    return Lanes(array.dtype)(array, row), generate


@intrinsic
def store(_typing: Any, array: Any, row: Any, value: Any) -> Any:
    """Overwrite such a row."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[2], _row_pointer(context, builder, signature, arguments)[0], align=1)
        return context.get_dummy_value()

    return types.void(array, row, value), generate


def _define(operation: Callable[[Any, Any], Any], instruction: str) -> None:
    @intrinsic
    def apply(_typing: Any, left: Any, right: Any) -> Any:
        return left(left, right), lambda _context, builder, _signature, values: getattr(builder, instruction)(*values)

    def select(left, right):  # type: ignore[no-untyped-def]  # Numba wants this signature equal to the lambda's.
        return (lambda left, right: apply(left, right)) if isinstance(left, Lanes) and left == right else None

    overload(operation)(select)


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")
