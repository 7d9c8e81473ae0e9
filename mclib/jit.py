"""Compilation with numba, and a cache of compiled code that cannot go stale."""

import hashlib
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs

Function = TypeVar("Function", bound=Callable[..., Any])

LAYERS_WITHOUT_KERNELS = {"plots", "exercises", "labs", "coursework", "cli.py", "__main__.py"}


def _cache_folder() -> str | None:
    """A folder named after all the source that kernels can see, or None if it is read-only.

    numba watches only the file that defines a kernel, so an edit to a function that the kernel
    calls would go unnoticed. Here any edit leads to a fresh folder.
    """
    package = Path(__file__).parent
    digest = hashlib.sha256()
    for path in sorted(package.rglob("*.py")):
        if path.relative_to(package).parts[0] not in LAYERS_WITHOUT_KERNELS:
            digest.update(path.read_bytes())
    root = os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("spins-to-hmc")
    folder = Path(root, digest.hexdigest()[:16])
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        return None
    return str(folder) if os.access(folder, os.W_OK) else None


CACHE_FOLDER = _cache_folder()

# nogil lets chains run on threads. With NumPy's error model, 1/0 is inf and not an exception.
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy"}

# As `fastmath`, this lets a sum be taken in any order, and so several fused terms at a time.
ANY_ORDER = {"reassoc", "contract"}

compile_function = numba.njit(**_OPTIONS)


def kernel(function: Function, **options: Any) -> Function:
    """Compile a function of mclib when it is first called, and keep the result on disk."""
    compiled = numba.njit(**_OPTIONS | options)(function)
    if CACHE_FOLDER:
        settings: Any = numba.config
        users_folder, settings.CACHE_DIR = settings.CACHE_DIR, CACHE_FOLDER
        compiled.enable_caching()
        settings.CACHE_DIR = users_folder
    return cast(Function, compiled)


def inner_kernel(function: Function, **options: Any) -> Function:
    """A kernel for inner loops. It creates no arrays, so numba need not count references to any."""
    return kernel(function, _nrt=False, forceinline=True, **options)


def holds_function(record: type, signature: Any) -> None:
    """Declare that a NamedTuple's first field is any compiled function with this signature.

    Kernels then call it through a pointer, and are compiled once for all such functions.
    """

    @cache  # numba asks at every call, and building a type is slow
    def record_type(*others: Any) -> Any:
        return numba.types.NamedTuple([numba.types.FunctionType(signature), *others], record)

    @numba.extending.typeof_impl.register(record)
    def type_of(value: tuple[Any, ...], _: Any) -> Any:
        return record_type(*map(numba.typeof, value[1:]))
