"""Notice an answer that hands its job to mclib, by following the names that it uses."""

import dis
import functools
import inspect
import re
from collections.abc import Callable, Iterator
from itertools import islice
from types import CodeType, ModuleType
from typing import Any

from mclib.exercises.exercise import Exercise
from mclib.exercises.lines import interpreted
from mclib.exercises.verdict import Wrong

ALWAYS_ALLOWED = {"estimate", "Estimate", "Homework.constants", "Homework.data"}


def may_use_library(exercise: Exercise) -> bool:
    """Whether the worked solution does so itself, as when it measures with a sampler."""
    return bool(set(re.findall(r"\bmc\.(\w+)", exercise.code)) - ALWAYS_ALLOWED)


def require_own_work(function: Callable[..., Any], library_allowed: bool) -> None:
    barred = ("mclib.exercises", "mclib.coursework") if library_allowed else ("mclib",)
    seen: dict[int, Any] = {}
    waiting: list[Any] = [function]
    while waiting:
        used = interpreted(waiting.pop())
        if id(used) in seen:
            continue
        seen[id(used)] = used
        home = used.__name__ if inspect.ismodule(used) else str(getattr(used, "__module__", ""))
        name = getattr(used, "__qualname__", home)
        if home.partition(".")[0] != "mclib":
            waiting += _used_by(used, home)
        elif home.startswith(barred) and name not in ALWAYS_ALLOWED:
            raise Wrong(f"Your answer uses {name}, from mclib.", "not your own work")


def _used_by(thing: Any, home: str) -> list[Any]:
    if isinstance(thing, functools.partial):
        return [thing.func, *thing.args]
    if hasattr(thing, "__wrapped__"):
        return [thing.__wrapped__]
    if isinstance(thing, dict | list | tuple):
        return list(islice(thing.values() if isinstance(thing, dict) else thing, 1000))
    if inspect.ismethod(thing):
        return [thing.__func__, thing.__self__]
    if home == "__main__" and not inspect.isfunction(thing):  # a class of theirs, or an instance
        return [type(thing), *getattr(thing, "__dict__", {}).values()]
    if not inspect.isfunction(thing) or home.partition(".")[0] in ("numpy", "scipy", "sympy"):
        return []
    enclosed = inspect.getclosurevars(thing).nonlocals
    scope = {**thing.__globals__, **enclosed}
    return [*_named_in(thing.__code__, scope), thing.__defaults__, thing.__kwdefaults__]


def _named_in(code: CodeType, scope: dict[str, Any]) -> Iterator[Any]:
    """Each outside object that the code names, with `mc.exact` followed to the function."""
    named = None
    for step in dis.get_instructions(code):
        if named is not None and step.opname in ("LOAD_ATTR", "LOAD_METHOD"):
            named = getattr(named, step.argval, None) if _is_a_holder(named) else named
        elif step.opname != "EXTENDED_ARG":
            yield named
            loads = step.opname in ("LOAD_GLOBAL", "LOAD_DEREF", "LOAD_NAME")
            named = scope.get(step.argval) if loads else None
            if step.opname == "IMPORT_NAME":
                yield ModuleType(step.argval)
            if isinstance(step.argval, CodeType):
                yield from _named_in(step.argval, scope)


def _is_a_holder(thing: Any) -> bool:
    return inspect.ismodule(thing) or type(thing).__name__ == "Homework"
