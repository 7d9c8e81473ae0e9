"""How a compiled sampler calls a user's function, whether that is jitted or plain Python."""

import weakref
from collections.abc import Callable
from functools import partial
from typing import Any

import numba
import numpy as np

from mclib.jit import compile_function, kernel
from mclib.validation import Array


def as_potential(function: Callable[..., Any], inplace: bool) -> Any:
    """Anything unusual is tried again in Python, which can tell an overflow from a true error."""

    def potential(q: Array, gradient: Array, key: Array) -> float:
        try:
            if inplace:
                for i in range(len(q)):
                    gradient[i] = 0.0  # so that the function may add to it
                value, result = function(q, gradient), gradient
            else:
                value, result = function(q)
            if len(result) == len(q):
                for i in range(len(q)):
                    gradient[i] = -result[i]
                return -value
        except:  # noqa: E722 (naming the exception would add 0.1 s to every compilation)
            pass
        return python_potential(q, gradient, key)

    return compile_function(potential)


# Compiled code cannot hold a Python object, so it holds the object's id and looks it up here.
_TARGETS: weakref.WeakValueDictionary[int, Any] = weakref.WeakValueDictionary()


def key_for(target: Any) -> Array:
    """The data from which these potentials find their way back to the target."""
    _TARGETS[id(target)] = target
    return np.array([id(target)]).view(float)


def _call_target(key: int, q: Array, gradient: Array) -> float:
    return _TARGETS[key]._call_python(q, gradient)


@partial(kernel, nogil=False, _nrt=True)
def python_potential(q: Array, gradient: Array, data: Array) -> float:
    key, copy = data.view(np.int64)[0], q.copy()
    with numba.objmode(value="float64"):
        value = _call_target(key, copy, gradient)
    for i in range(len(q)):
        gradient[i] = -gradient[i]
    return -value
