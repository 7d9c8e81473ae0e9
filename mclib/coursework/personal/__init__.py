"""One personal problem for each chapter. A submission being graded cannot see this folder.

Each model is one that mclib cannot solve, and random numbers are handed to the answer, so that it
has one right result. A solution's keyword-only arguments are the student's constants.
"""

import pkgutil
from functools import cache
from importlib import import_module

from mclib.coursework.personal.problem import Personal


@cache
def by_chapter() -> dict[str, Personal]:
    names = [each.name for each in pkgutil.iter_modules(__path__) if each.name.startswith("ch")]
    return {name[2:]: import_module(f"{__name__}.{name}").PROBLEM for name in names}


def by_name() -> dict[str, Personal]:
    return {each.name: each for each in by_chapter().values()}
