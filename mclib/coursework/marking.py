"""Turn what a submission's code reported into its marks."""

from dataclasses import dataclass
from types import SimpleNamespace
from typing import NamedTuple

from mclib.coursework import personal
from mclib.coursework.assignment import Assignment, Problem, name_in
from mclib.coursework.homework import judge_numbers
from mclib.coursework.runner import Job, Report, Task
from mclib.coursework.submissions import Submission
from mclib.coursework.written import Sheet, find_answer


class Mark(NamedTuple):
    """`points` is None if there is no mark yet, which is not the same as 0."""

    problem: Problem
    points: float | None
    message: str
    fault: str = ""
    answer: str = ""


@dataclass
class Marked:
    submission: Submission
    marks: list[Mark]
    flags: list[str]

    @property
    def total(self) -> float | None:
        return sum(each.points or 0 for each in self.marks) if self.marks else None

    @property
    def status(self) -> str:
        if not self.flags:
            return "graded"
        return f"{'check' if self.marks else 'not graded'}: {'; '.join(self.flags)}"


def job_for(assignment: Assignment, submission: Submission) -> Job:
    """All that goes into the sandbox: no solution, and none of the right numbers."""
    tasks, instances = [], {}
    for each in assignment.problems:
        if each.kind == "test":
            tasks.append(Task(each.name, each.points, assignment.context(each), each.text))
        elif each.kind == "personal" and submission.student:
            drawn = personal.by_name()[each.name].draw(submission.student, assignment.name)
            given = {"constants": drawn.constants, "data": drawn.data}
            instances[each.name] = SimpleNamespace(parameters=drawn.problem.parameters, **given)
            tasks.append(Task(each.name, 0, [], None))
    # The instructor's code comes first, in case the student has deleted some that an answer needs.
    ours = [
        c for c in assignment.cells if not (c.grading.get("solution") or c.grading.get("grade"))
    ]
    cells = [cell.source for cell in [*ours, *submission.cells] if cell.kind == "code"]
    return Job(cells, tasks, assignment.answers, instances)


def automatic(assignment: Assignment, student: str, problem: Problem, report: Report) -> Mark:
    share, message, fault = report.get("share", 0), report.get("message"), report.get("fault")
    if report.get("flag"):
        return Mark(problem, 0, f"No result: {report['flag']}.")
    if problem.kind == "personal":
        share = 0  # whatever the sandbox claims
        if report["numbers"]:
            instance = personal.by_name()[problem.name].draw(student, assignment.name)
            share, verdict = judge_numbers(instance, report["numbers"])
            message, fault = verdict.message, verdict.fault
    notes = [note for note in report["notes"] if share < 1 or "more than once" in note]
    return Mark(problem, share * problem.points, "\n".join([message or "", *notes]), fault or "")


def mark(
    assignment: Assignment, submission: Submission, reports: dict[str, Report], sheet: Sheet
) -> Marked:
    marks, flags = [], list(submission.flags)
    if not submission.cells:
        return Marked(submission, [], flags)
    if (name := name_in(submission.cells)) not in (None, assignment.name):
        flags.append(f"it is the assignment {name!r}")
    for problem in assignment.problems:
        if problem.kind == "written":
            answer = find_answer(assignment, problem, submission)
            if answer is None:
                flags.append(f"{problem.name}: neither the question nor its answer was found")
                answer = "(Not found: see the notebook.)"
            if answer:
                entry = sheet.look_up(problem, submission, answer)
                said = "Not marked yet." if entry.mark is None else entry.comment
                marks.append(Mark(problem, entry.mark, said, answer=answer))
            else:
                marks.append(Mark(problem, 0, "Not attempted."))
        elif report := reports.get(problem.name):
            marks.append(automatic(assignment, submission.student, problem, report))
            flags += [f"{problem.name}: {report['flag']}"] if report.get("flag") else []
        else:
            marks.append(Mark(problem, None, "This needs your ID, and none was found."))
    if reports and all(each.get("blank") for each in reports.values()):
        flags.append("no code was attempted")
    return Marked(submission, marks, flags)
