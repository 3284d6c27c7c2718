"""The contract's ECMA-262 patterns, as toolprobe has translated them for the regex package."""

from functools import cached_property

import regex

_TIMEOUT_SECONDS = 1


class Pattern:
    """Tells whether a text has a match. Unlike re, regex can look behind by any length, and give up."""

    def __init__(self, translation: str) -> None:
        self._translation = translation

    @cached_property
    def _compiled(self) -> "regex.Pattern[str]":
        return regex.compile(self._translation, regex.VERSION0)

    def __call__(self, text: str) -> bool:
        try:
            return self._compiled.search(text, timeout=_TIMEOUT_SECONDS) is not None
        except TimeoutError:
            raise TimeoutError(f"has a text on which a pattern passes the limit of {_TIMEOUT_SECONDS} s") from None
