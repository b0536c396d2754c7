"""Calls on Dask arrays: one task for each block of the batch, with every core dimension whole.

The core says which axes are the batch's, and the results' dtypes and shapes, so nothing is run to find out.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import dask
import dask.array as da
import numpy as np
from dask.array.utils import meta_from_array
from dask.utils import parse_bytes

from ufkit._errors import ShapeError
from ufkit._overrides import is_dask_array
from ufkit._ufunc import Ufunc

Sizes = tuple[int, ...]
#: An operand's shape, and which of its axes are the batch's.
Layout = tuple[Sizes, Sizes]


@dataclass(frozen=True)
class _BlockCall:
    """What a task runs. Numbers are kept here, since as arrays they would lose their weakness."""

    ufunc: Ufunc
    #: For each input, its value if it is a number, else None.
    numbers: tuple[Any, ...]
    keywords: dict[str, Any]
    #: For each output, whether it was given.
    given: tuple[bool, ...]
    has_mask: bool

    def __call__(self, *nested: Any) -> Any:
        blocks = map(_only_block, nested)
        inputs = [next(blocks) if number is None else number for number in self.numbers]
        out = tuple(_writable_copy(next(blocks)) if is_given else None for is_given in self.given)
        return self.ufunc(*inputs, out=out, where=next(blocks) if self.has_mask else True, **self.keywords)


def _writable_copy(block: Any) -> Any:
    return np.array(block) if isinstance(block, np.generic) else block.copy()


def _only_block(nested: Any) -> Any:
    """Dask gives a list for each core dimension. Having it join them instead would copy the block."""
    while isinstance(nested, list):
        (nested,) = nested
    return nested


def _pick(results: tuple[Any, ...], position: int) -> Any:
    return results[position]


def is_number(operand: object) -> bool:
    return isinstance(operand, int | float | complex | np.generic)


def type_of(operand: Any) -> Any:
    if type(operand) in (int, float, complex):
        return type(operand)
    return np.asarray(operand).dtype if is_number(operand) else operand.dtype.newbyteorder("=")


def known_shape(operand: Any) -> Sizes:
    """A size that Dask does not know yet broadcasts with any, until the blocks are there."""
    return tuple(1 if math.isnan(size) else size for size in getattr(operand, "shape", ()))


def _labels(operand: str, layout: Layout) -> list[str]:
    """Batch axes count from the last, so that they broadcast. No two core axes share a label."""
    shape, batch = layout
    return [
        f"batch {len(batch) - batch.index(axis)}" if axis in batch else f"{operand}, axis {axis}"
        for axis in range(len(shape))
    ]


def _all_batch(ndim: int) -> Layout:
    return (1,) * ndim, tuple(range(ndim))


def with_whole_cores(ufunc: Ufunc, array: Any, batch: Sizes) -> Any:
    cores = {axis: -1 for axis in range(array.ndim) if axis not in batch}
    if any(math.isnan(array.shape[axis]) for axis in cores):
        raise ShapeError(
            f"{ufunc.name}: the size of a core dimension is unknown. Call compute_chunk_sizes() first"
        )
    if all(array.numblocks[axis] == 1 for axis in cores):
        return array
    joined = array.rechunk(cores)
    if math.prod(joined.chunksize) * array.itemsize > parse_bytes(dask.config.get("array.chunk-size")):
        return array.rechunk(cores | dict.fromkeys(batch, "auto"))
    return joined


def _blockwise(
    task: _BlockCall, labelled: list[Any], layouts: Sequence[Layout], dtypes: Sequence[Any]
) -> list[Any]:
    name = task.ufunc.name

    def output(position: int, function: Any, *arguments: Any) -> Any:
        shape, batch = layouts[position]
        labels = _labels("output", layouts[position])
        cores = {labels[axis]: size for axis, size in enumerate(shape) if axis not in batch}
        # The blocks are of the first array's kind, such as CuPy's.
        meta = meta_from_array(labelled[0], len(shape), dtypes[position])
        return da.blockwise(function, labels, *arguments, new_axes=cores, meta=meta, token=name)

    if len(layouts) == 1:
        return [output(0, task, *labelled)]
    batch = _labels("", _all_batch(len(layouts[0][1])))
    together = da.blockwise(task, batch, *labelled, meta=np.empty((0,) * len(batch), object), token=name)
    return [output(position, _pick, together, batch, position, None) for position in range(len(layouts))]


def read_mask(ufunc: Ufunc, where: Any) -> Any:
    if where is True:
        return None
    if ufunc.signature is not None:
        raise TypeError(f"{ufunc.name}: a ufunc with core dimensions takes no where")
    mask = da.asanyarray(where if hasattr(where, "dtype") else np.array(where, bool))
    if mask.dtype != np.bool:
        raise TypeError(f"{ufunc.name}: where must be bool, not {mask.dtype}. Convert it with astype")
    return mask


def check_outputs(ufunc: Ufunc, given: Sequence[Any]) -> None:
    for out in given:
        if out is not None and not is_dask_array(type(out)):
            raise TypeError(
                f"{ufunc.name}: a lazy call cannot write into a {type(out).__name__}. Use dask.array.store"
            )


def _plan(
    ufunc: Ufunc, inputs: list[Any], given: Sequence[Any], keywords: dict[str, Any]
) -> tuple[list[Layout], list[Any]]:
    """The operands' layouts, and the outputs' dtypes."""
    check_outputs(ufunc, given)
    asked = {name: value for name, value in keywords.items() if name != "subok"}
    out_types = tuple(None if out is None else type_of(out) for out in given)
    loop = ufunc._info.resolve(tuple(map(type_of, inputs)), out_types, asked)
    out_shapes = [None if out is None else known_shape(out) for out in given]
    layouts = ufunc._info.lay_out([*map(known_shape, inputs)], out_shapes, asked)
    return layouts, [
        dtype if out is None else out.dtype for out, dtype in zip(given, loop[ufunc.nin :], strict=True)
    ]


def call(ufunc: Ufunc, operands: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
    given = keywords.pop("out", (None,) * ufunc.nout)
    mask = read_mask(ufunc, keywords.pop("where", True))
    inputs = [operand if is_number(operand) else da.asanyarray(operand) for operand in operands]
    layouts, dtypes = _plan(ufunc, inputs, given, keywords)

    labelled: list[Any] = []
    for position, (operand, layout) in enumerate(zip([*inputs, *given], layouts, strict=True)):
        if is_dask_array(type(operand)):
            labelled += [with_whole_cores(ufunc, operand, layout[1]), _labels(f"operand {position}", layout)]
    outputs = layouts[ufunc.nin :]
    if mask is not None:
        labelled += [mask, _labels("", _all_batch(mask.ndim))]
        outputs = [_all_batch(max(mask.ndim, len(shape))) for shape, _ in outputs]
    numbers = tuple(operand if is_number(operand) else None for operand in inputs)
    task = _BlockCall(ufunc, numbers, keywords, tuple(out is not None for out in given), mask is not None)
    results = _blockwise(task, labelled, outputs, dtypes)

    for position, out in enumerate(given):
        if out is not None:
            out[...] = results[position]
            results[position] = out
    return results[0] if ufunc.nout == 1 else tuple(results)
