"""An even torus stored one bit to a spin, with 1 for up.

The sites fall into 2, 4 or 8 parts by whether each coordinate is even or odd. A site's neighbours
along an axis are then all in one other part, at the same place or one place over. The bits of a
word run along the first axis, so `words[part]` is a flat array of shape (words, rows, columns).
Unused bits are 0.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import int64
from numba.extending import intrinsic

from mclib.arrays import store
from mclib.jit import inner_kernel, kernel
from mclib.validation import Array

ZERO, ONE = np.uint64(0), np.uint64(1)


class Layout(NamedTuple):
    axes: int
    length: int  # of a part, in sites along the first axis
    rows: int
    columns: int
    used: Array  # for each word of a part, the bits that are sites


def layout_of(sides: tuple[int, ...]) -> Layout:
    length, rows, columns = (*(side // 2 for side in sides), 1, 1)[:3]
    used = np.full((-(-length // 64), rows * columns), ~np.uint64(0))
    used[-1] >>= np.uint64(-length % 64)
    return Layout(len(sides), length, rows, columns, used.ravel())


def _population_count(_: Any, word: Any) -> Any:
    return int64(word), lambda context, builder, signature, values: builder.ctpop(values[0])


count_ones: Any = intrinsic(_population_count)  # one instruction, which numba has no name for


@kernel
def pack(layout: Layout, spins: Array) -> Array:
    """The words of a state that is indexed (column, row, first axis)."""
    words = np.zeros((2**layout.axes, len(layout.used)), np.uint64)
    for column, row in np.ndindex(spins.shape[:2]):
        part, place = _line(layout, row, column)
        for start in range(0, layout.length, 64):
            pairs, even, odd = spins[column, row, 2 * start : 2 * start + 128], ZERO, ZERO
            for bit in range(len(pairs) // 2):
                even |= np.uint64(pairs[2 * bit] > 0) << bit
                odd |= np.uint64(pairs[2 * bit + 1] > 0) << bit
            words[part, place], words[part + 1, place] = even, odd
            place += layout.rows * layout.columns
    return words


@kernel
def unpack(layout: Layout, stack: Array, states: Array) -> None:
    """The reverse of `pack`, for a stack of states."""
    for k, column, row in np.ndindex(states.shape[:3]):
        part, place = _line(layout, row, column)
        for start in range(0, layout.length, 64):
            pairs = states[k, column, row, 2 * start : 2 * start + 128]
            even, odd = np.int64(stack[k, part, place]), np.int64(stack[k, part + 1, place])
            for bit in range(len(pairs) // 2):
                pairs[2 * bit] = 2 * (even >> bit & 1) - 1
                pairs[2 * bit + 1] = 2 * (odd >> bit & 1) - 1
            place += layout.rows * layout.columns


@inner_kernel
def _line(layout: Layout, row: int, column: int) -> tuple[int, int]:
    return 2 * (row % 2) + 4 * (column % 2), row // 2 * layout.columns + column // 2


@inner_kernel
def _roll_words(source: Array, into: Array, stride: int, extent: int, forward: bool) -> None:
    """Fetch each word from one place over, along an axis that wraps round."""
    span, size = stride * extent, len(source)
    if forward:
        store(into, source[stride:])
    else:
        store(into[stride:], source[: size - stride])
    edge, far_edge = (span - stride, 0) if forward else (0, span - stride)
    for start in range(0, size, span):
        for w in range(stride):
            into[np.uint64(start + edge + w)] = source[np.uint64(start + far_edge + w)]


@inner_kernel
def _roll_bits(layout: Layout, source: Array, into: Array, forward: bool) -> None:
    """The same along the first axis, where a bit is carried from one word to the next."""
    plane, last_bit = layout.rows * layout.columns, (layout.length - 1) % 64
    inner = len(source) - plane
    first, last, later = source[:plane], source[inner:], source[plane:]
    if forward:
        end = into[inner:]
        for w in range(inner):
            into[w] = source[w] >> 1 | later[w] << 63
        for w in range(plane):
            end[w] = last[w] >> 1 | (first[w] & ONE) << last_bit
    else:
        rest = into[plane:]
        for w in range(plane):
            into[w] = first[w] << 1 | last[w] >> last_bit
        for w in range(inner):
            rest[w] = later[w] << 1 | source[w] >> 63


@inner_kernel
def gather(layout: Layout, words: Array, part: int, around: Array) -> None:
    """For each axis, line up with this part its neighbours ahead, and then those behind."""
    for axis in range(layout.axes):
        source, odd = words[part ^ 1 << axis], part >> axis & 1
        store(around[2 * axis + odd], source)
        rolled = around[2 * axis + 1 - odd]
        if axis == 0:
            _roll_bits(layout, source, rolled, odd == 1)
        else:
            stride, extent = (layout.columns, layout.rows) if axis == 1 else (1, layout.columns)
            _roll_words(source, rolled, stride, extent, odd == 1)
