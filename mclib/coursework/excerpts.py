"""Lift a chapter's exercises out of it, each with the passages that it leans on."""

import re
from typing import NamedTuple

from mclib.coursework import course, files
from mclib.coursework.files import Cell

# An equation that an exercise cites by number comes along by itself. Any other paragraph or code
# cell that it needs is listed here, by some words in it.
NEEDS = {
    "lattice_energy": [r"\tag{1}"],
    "pair_flip_cost": [r"\tag{2}", r"\tag{3}"],
    "law_after": ["A **Markov chain** is"],
    "return_time": ["A **Markov chain** is", "a toy model of the weather", "weather = np"],
    "flip_matrix": ["A **Markov chain** is", "follows one recipe", "1. Choose a site"],
    "geometric_time": [r"\tag{1}"],
    "action": ["Its **action** is"],
    "leapfrog": [r"\tag{1}"],
    "poisson_posterior": ["Mosteller and Wallace cut"],
    "chance_of_none": ["Mosteller and Wallace cut", "blocks = np", r"\tag{1}", "compiled = mc"],
    "susceptibility": [r"\tag{2}"],
    "two_peak_binder": [r"\tag{6}"],
    "rescale": ["y = (T - T_c)"],
    "potts_freezing": [r"\tag{2}", "**Labels, given the spins.**"],
    "wolff_step": [r"\tag{2}", "**Labels, given the spins.**", "**Wolff's** algorithm"],
    "swap_probability": ["Again we sample something larger"],
    "annealed_log_z": [r"\tag{6}", r"\tag{7}"],
    "variational_bound": [r"\tag{2}"],
    "bp_message": ["Suppose that the graph is a **tree**", "Now put the bond back", r"\tag{5}"],
    "bethe_critical_beta": [
        "Suppose that the graph is a **tree**",
        "Now put the bond back",
        r"\tag{5}",
        r"\tag{6}",
    ],
    "evidence_field": ["Let $x$ be a black-and-white", "We need only say"],
    "weight_gradient": [r"\tag{1}", "Our *score* is", r"\tag{2}", "are called **fantasies**"],
    "rbm_log_weight": [r"\tag{4}"],
    "block_gibbs": [r"\tag{4}"],
    "from_binary": [r"\tag{4}"],
    "dual_averaged_step": ["NUTS has no single accept test", r"\tag{3}"],
    "noncentred": [r"\tag{5}", "The cure is to sample other"],
    "least_shift": [r"\tag{1}"],
    "field_gradient": [r"\tag{2}", r"\tag{4}"],
    "energy_given_field": [r"\tag{1}", r"\tag{2}", r"\tag{3}"],
}


class Excerpt(NamedTuple):
    name: str
    title: str
    stars: int
    statement: str
    context: list[Cell]


def title(chapter: str) -> str:
    heading = files.cells_in(course.chapters()[chapter].read_bytes())[0].source
    return heading.partition("\n")[0].lstrip("# ")


def excerpts(chapter: str) -> list[Excerpt]:
    cells = files.cells_in(course.chapters()[chapter].read_bytes())
    passages, found = _passages(cells), []
    for before, cell in zip(cells, cells[1:]):
        heading = re.search(r"^### Exercise \d+ · (.*) \((★+).*\n", before.source, re.MULTILINE)
        if heading:
            name = cell.source.removeprefix("def ").partition("(")[0]
            statement = before.source[heading.end() :].strip()
            prose = re.sub(r"\$\$.*?\$\$|\$.*?\$|```.*?```|`.*?`", "", statement, flags=re.DOTALL)
            cited = [rf"\tag{{{number}}}" for number in re.findall(r"\((\d+)\)", prose)]
            needed = {_place(words, passages) for words in [*cited, *NEEDS.get(name, ())]}
            context = [passages[k] for k in sorted(needed)]
            found.append(Excerpt(name, heading[1], len(heading[2]), statement, context))
    return found


def _passages(cells: list[Cell]) -> list[Cell]:
    """Code cells, and paragraphs, each with the equations that complete it."""
    return [
        cell._replace(source=text)
        for cell in cells
        for text in (
            [cell.source] if cell.kind == "code" else re.split(r"\n\n(?![a-z]|\$\$)", cell.source)
        )
    ]


def _place(words: str, passages: list[Cell]) -> int:
    return [words in passage.source for passage in passages].index(True)
