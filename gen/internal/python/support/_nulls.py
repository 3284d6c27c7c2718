"""Takes out of a call the nulls that a model in strict mode sends for what it leaves out."""

import json
from collections.abc import Iterable
from functools import cached_property
from typing import TypedDict


class _Form(TypedDict, total=False):
    """One variant of an object or a list. It refers to others by their index."""

    properties: dict[str, list[int]]
    nullable: list[str]
    """The properties for which null is a value."""
    needed: list[str]
    tags: dict[str, list[str]]
    """With needed, these tell the variants of a union apart."""
    items: list[int]


class NullTable:
    """A list of forms as JSON text. The first is the call itself, whose items are the forms of the arguments."""

    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def _forms(self) -> list[_Form]:
        forms: list[_Form] = json.loads(self._text)
        return forms

    def __call__(self, args: object) -> object:
        return self._drop(args, self._forms[0].get("items", ()))

    def _drop(self, value: object, indexes: Iterable[int]) -> object:
        # Each form counts once, or they would double at each level of a recursion.
        forms = [self._forms[index] for index in set(indexes)]
        if forms and isinstance(value, (list, tuple)):
            item_forms = [index for form in forms for index in form.get("items", ())]
            return [self._drop(item, item_forms) for item in value]
        if forms and isinstance(value, dict):
            return self._drop_members(value, forms)
        return value

    def _drop_members(self, members: dict[str, object], forms: list[_Form]) -> dict[str, object]:
        fitting = [form for form in forms if _fits(form, members)] or forms
        kept = {}
        for key, value in members.items():
            # At the root, the variants are merged, so a call has the properties of them all.
            is_declared = any(key in form.get("properties", ()) for form in forms)
            is_value = any(key in form.get("nullable", ()) for form in fitting)
            if value is not None or is_value or not is_declared:
                below = [index for form in fitting for index in form.get("properties", {}).get(key, ())]
                kept[key] = self._drop(value, below)
        return kept


def _fits(form: _Form, members: dict[str, object]) -> bool:
    tags = form.get("tags", {})
    for key, value in members.items():
        has_other_tag = isinstance(value, str) and key in tags and value not in tags[key]
        if value is not None and (key not in form.get("properties", ()) or has_other_tag):
            return False
    return all(members.get(name) is not None for name in form.get("needed", ()))
