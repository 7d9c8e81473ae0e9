"""Run just the statements of a notebook that one answer depends on.

So a fault elsewhere in the notebook costs nothing, and no cell needs its metadata.
"""

import ast
import linecache
import re
import symtable
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

# After one of these, an earlier value of the names that it binds no longer matters.
FINAL = ast.Assign | ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom
NUMBERS = ast.Constant | ast.UnaryOp | ast.BinOp | ast.Tuple | ast.unaryop | ast.operator | ast.Load


@dataclass
class Statement:
    node: ast.stmt
    cell: int
    binds: set[str]
    reads: set[str]
    reads_later: set[str]  # when a function that it defines is called
    sets_later: set[str]

    @classmethod
    def of(cls, node: ast.stmt, cell: int) -> "Statement":
        table = symtable.symtable(ast.unparse(node), "", "exec")
        top, inner = table.get_symbols(), [s for s in _inner_symbols(table) if s.is_global()]
        binds = {s.get_name() for s in top if s.is_assigned() or s.is_imported()}
        reads = {s.get_name() for s in top if s.is_referenced()}
        later = {s.get_name() for s in inner}
        sets = {s.get_name() for s in inner if s.is_assigned()}
        return cls(node, cell, binds, reads | later, later, sets)

    def may_change(self) -> set[str]:
        """Names whose objects it assigns into, or gives to a call whose result it drops."""
        if isinstance(self.node, ast.FunctionDef | ast.ClassDef):
            return set()
        parts: list[ast.AST] = []
        for each in ast.walk(self.node):
            if isinstance(each, ast.Expr) and isinstance(each.value, ast.Call):
                parts += [each.value.func, *each.value.args]
            elif isinstance(each, ast.Subscript | ast.Attribute) and type(each.ctx) is ast.Store:
                parts.append(each)
        return {re.split(r"\W", ast.unparse(each))[0] for each in parts}

    def makes_objects(self) -> bool:
        """Whether it binds something other than functions, modules and plain numbers."""
        if isinstance(self.node, ast.Assign):
            return not all(isinstance(each, NUMBERS) for each in ast.walk(self.node.value))
        return not isinstance(self.node, FINAL)

    def is_blank(self) -> bool:
        body = self.node.body if isinstance(self.node, ast.FunctionDef) else []
        return len(body) == 1 and ast.unparse(body[0]).startswith("raise NotImplementedError")


def _inner_symbols(table: symtable.SymbolTable) -> Iterator[symtable.Symbol]:
    for child in table.get_children():
        yield from child.get_symbols()
        yield from _inner_symbols(child)


def _parse(source: str, label: str) -> list[ast.stmt]:
    source = re.sub(r"\A(\s*)%%(time|capture).*", r"\1", source)
    linecache.cache[label] = len(source), None, source.splitlines(True), label  # to quote lines
    try:
        return ast.parse(source, label).body
    except SyntaxError:
        from IPython.core.inputtransformer2 import TransformerManager

        return ast.parse(TransformerManager().transform_cell(source), label).body


class Program:
    """The statements of some code cells. `broken` holds the cells that are not valid Python."""

    def __init__(self, cells: Sequence[str], label: str = "cell") -> None:
        self.cells, self.label = cells, label
        self.broken: dict[int, str] = {}
        statements: list[Statement] = []
        for k, source in enumerate(cells):
            try:
                statements += [Statement.of(node, k) for node in _parse(source, f"{label}-{k}")]
            except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
                line = (getattr(error, "text", None) or "").strip()[:200]
                self.broken[k] = f"{getattr(error, 'msg', error)}, at:  {line}"
        answered = {name for each in statements if not each.is_blank() for name in each.binds}
        self.statements = [s for s in statements if not (s.is_blank() and s.binds <= answered)]

    def names(self) -> set[str]:
        return {name for each in self.statements for name in each.binds}

    def needed_for(
        self, names: Collection[str], given: Collection[str] = (), last_cell: int | None = None
    ) -> tuple[list[Statement], set[str]]:
        """The statements behind these names as they stand after a cell, and the names left over."""
        usable = [each for each in self.statements if not each.binds & set(given)]
        if last_cell is not None:  # what only a later cell defines is taken from there
            usable += [each for each in usable if each.cell <= last_cell]
        defined = {n for s in usable if isinstance(s.node, ast.FunctionDef) for n in s.binds}
        latest = {name: each for each in usable for name in each.binds}
        objects = {name for name, each in latest.items() if each.makes_objects()} - defined
        setters = {name: s.sets_later for s in usable for name in s.binds if s.sets_later}
        wanted = set(names)
        while True:
            live, needed = set(wanted), []
            for each in reversed(usable):
                changed = each.may_change()
                sets = {name for called in changed for name in setters.get(called, ())}
                starred = isinstance(each.node, ast.ImportFrom) and not each.binds
                if starred or live & (each.binds | changed & objects | sets):
                    needed.append(each)
                    final = isinstance(each.node, FINAL) and not isinstance(each.node, ast.Import)
                    live = live - each.binds if final else live
                    live |= each.reads - (each.binds if each.reads_later & each.binds else set())
            later = {name for each in needed for name in each.reads_later}
            if later <= wanted:
                return needed[::-1], live
            wanted |= later

    def run(self, statements: Sequence[Statement], namespace: dict[str, Any]) -> list[str]:
        """Run them all, as Jupyter would if told to carry on, and describe any that fail."""
        errors = []
        for each in statements:
            try:
                module = ast.Module([each.node], [])
                exec(compile(module, f"{self.label}-{each.cell}", "exec"), namespace)
            except (Exception, SystemExit) as error:
                line = ast.unparse(each.node).partition("\n")[0][:200]
                errors.append(f"`{line}` raised {type(error).__name__}: {str(error)[:200]}")
        return errors
