"""CSV that a spreadsheet opens with its accents, and in which text can never be a formula."""

import csv
import io
from collections.abc import Iterable, Sequence

MARK = "\ufeff"  # tells Excel that the file is UTF-8


def _entry(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, int | float):
        return f"{round(value, 3):g}"
    text = "".join(c for c in str(value) if c.isprintable() or c == "\n")
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def lines(rows: Iterable[Sequence[object]], delimiter: str = ",") -> str:
    """Text is always quoted, since some spreadsheets split at semicolons as well as commas."""
    output = io.StringIO()
    writer = csv.writer(output, delimiter=delimiter, quoting=csv.QUOTE_ALL)
    writer.writerows(map(_entry, row) for row in rows)
    return output.getvalue()
