"""A schema that values are checked against."""

import json
from functools import cached_property
from typing import Any

from ._keywords import Validator
from ._problems import Problem, ValidationError
from ._run import Matchers, Run, current
from ._values import NotJSONError, exact, exact_number, with_ints

TOO_DEEP = Problem("", "is nested too deeply to be checked")


class Schema:
    """A schema as JSON text, which is read when it is first used."""

    def __init__(self, text: str, matchers: Matchers | None = None) -> None:
        self._text = text
        self._matchers = matchers or {}

    @cached_property
    def _validator(self) -> Any:
        return Validator(json.loads(self._text, parse_float=exact_number))

    def check(self, value: object, refusal: str, *, is_tolerant: bool = False) -> Any:
        """Return value, or raise a ValidationError that starts with refusal.

        A tolerant check asks only for types and required properties, and lets unions grow.
        """
        run = Run(self._validator, self._matchers)
        token = current.set(run)
        try:
            validated = exact(value)
            found = run.problems(validated, self._validator.schema)
            problems = [problem for problem in found if problem.is_unreadable or not is_tolerant]
            if not problems:
                return with_ints(value, validated)
        except NotJSONError as error:
            problems = [Problem("", str(error), error.path)]
        except TimeoutError as error:
            problems = [Problem("", str(error))]
        except RecursionError:
            problems = [TOO_DEEP]
        finally:
            current.reset(token)
        raise ValidationError(refusal, dict.fromkeys(map(str, problems)))
