"""Hand out the course, set homework and mark it. Students' notebooks need only `Homework`."""

from mclib.coursework.homework import Homework

__all__ = ["Homework"]
