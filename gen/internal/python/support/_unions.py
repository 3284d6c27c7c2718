"""What to say of a value that fits no branch of a union."""

from dataclasses import replace

from ._problems import Problem, either, not_listed, wrong_type


def of_union(branches: list[list[Problem]]) -> list[Problem]:
    """Speak of the branch whose type and tag the value has, or else name every way out.

    The value may be of a new branch, so it is unreadable only for what every likely branch finds.
    """
    meant, tags, types = [], [], []
    for problems in branches:
        if wrong := list(filter(_is_wrong_type, problems)):
            types.append(wrong[0])
        elif wrong := list(filter(_is_wrong_tag, problems)):
            tags.append(wrong[0])
        else:
            meant.append(problems)
    if meant:
        return _nearest(meant)
    if tags:
        first = tags[0]
        values = [value for tag in tags if tag.path == first.path for value in tag.allowed]
        return [not_listed(values, first.found).below(first.path)]
    names = [name for problem in types for name in problem.allowed]
    return [replace(wrong_type(names, types[0].found), is_unreadable=len(set(names) - {"null"}) < 2)]


def _nearest(branches: list[list[Problem]]) -> list[Problem]:
    common = set.intersection(*map(set, branches))
    own = [[problem for problem in problems if problem not in common] for problems in branches]
    if complete := [problems for problems in own if not any(map(_is_missing, problems))]:
        return [*common, *(replace(problem, is_unreadable=False) for problem in min(complete, key=len))]
    ways = [[problem.path[0] for problem in problems if _is_missing(problem)] for problems in own]
    return [*common, Problem("anyOf", f"needs {either(ways)}")]


def _is_wrong_type(problem: Problem) -> bool:
    return problem.keyword == "type" and not problem.path


def _is_wrong_tag(problem: Problem) -> bool:
    is_constant_property = len(problem.path) == 1 and len(problem.allowed) == 1
    return problem.keyword == "enum" and (is_constant_property or not problem.path)


def _is_missing(problem: Problem) -> bool:
    return problem.keyword == "required" and len(problem.path) == 1
