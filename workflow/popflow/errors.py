"""The error that users can fix, and the phrases that its messages share."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """A fault in a user's file or setting. The message names the file, the place and the fix."""


def some(items: Iterable[object], most: int = 8) -> str:
    """The first few items, and how many follow."""
    names = [str(item) for item in items]
    rest = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def suggestion(name: str, choices: Iterable[str]) -> str:
    """A sentence that offers the choice nearest to a misspelt name, or else lists the choices."""
    by_case = {choice.casefold(): choice for choice in choices}
    nearest = get_close_matches(name.casefold(), by_case, n=1)
    return f'Did you mean "{by_case[nearest[0]]}"?' if nearest else f"Choose from: {some(by_case.values(), 30)}."
