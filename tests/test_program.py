"""The grader runs what an answer depends on, as Jupyter would have, and nothing else."""

import pytest

from mclib.coursework.program import Program

NEVER = "raise SystemExit('this should not run')"
BOOM = "def boom(*_):\n    raise SystemExit('this should not run')"
CASES = {
    "an import and a helper": ["import math", NEVER, "def g(): return math.sqrt(49)", "f = g"],
    "a helper further down": ["def f(): return g()", "import functools", NEVER, "g = lambda: 7"],
    "a decorated helper further down": [
        "from functools import cache\ndef f(): return g()",
        "@cache\ndef g(): return 7",
    ],
    "the last version": ["def f(): return 1", "def f(): return 7"],
    "a blank copy below": ["def f(): return 7", "def f():\n    raise NotImplementedError()"],
    "wrapped afterwards": ["def f(): return 6", "f = (lambda g: lambda: g() + 1)(f)"],
    "a table filled in a loop": ["t = []\nfor k in range(7): t.append(k)", "f = lambda: len(t)"],
    "an entry set": ["t = {}", "t['a'] = 7", "def f(): return t['a']"],
    "filled by a call": ["t = []\ndef fill(x): x.append(7)", "fill(t)", "def f(): return t[0]"],
    "a class attribute": ["class P: pass", "P.n = 7", "def f(): return P.n"],
    "timed": ["%time n = 7", "def f(): return n"],
    "a builtin hidden later": ["def f(): return min(7, 8)", "from numpy import *", "min = 0"],
    "an experiment below": [BOOM, "def g(): return h", "h = 7", "f = g", "for h in [1]: boom()"],
    "a comprehension": [BOOM, "n = 7", "x = {n: boom() for n in [1]}", "def f(): return n"],
    "added to": ["n = 3", "n += 4", "def f(): return n"],
    "a constant used elsewhere": [BOOM, "n = boom()", "n = 7", "boom(n)", "def f(): return n"],
    "a trial in the same cell": [BOOM, "def f(): return 7\nboom(f)\nx = boom()"],
    "a star": ["from math import *", "def f(): return floor(7.5)"],
    "two imports of a package": ["import os.path", "import os", "f = lambda: len(os.sep * 7)"],
    "recursion": ["def f(n=7): return n and 1 + f(n - 1)"],
    "a class": ["class A:\n    n = 7", "def f(): return A().n"],
    "under an if": ["if True:\n    def f(): return 7"],
    "magics": ["%matplotlib inline\n!pip install x\nn = 7", "%%time\ndef f(): return n"],
    "a broken cell elsewhere": ["def g(:", "def f(): return 7", "return 3"],
    "an indented cell": ["  def f():\n    return 7"],
}


def value_of_f(cells, last_cell):
    program, namespace = Program(cells), {}
    assert program.run(program.up_to(last_cell, ["f"], whole=False), namespace) == []
    return namespace["f"]()


@pytest.mark.parametrize("case", CASES)
def test_the_answer_works_as_it_did_in_the_notebook(case):
    cells = CASES[case]
    last = max(k for k, text in enumerate(cells) if "def f" in text or "f = " in text)
    assert value_of_f(cells, last) == 7


def test_a_later_problem_may_reuse_a_constant():
    assert value_of_f(["J = 7", "def f(): return J", "J = 2", "def g(): return J"], 1) == 7
