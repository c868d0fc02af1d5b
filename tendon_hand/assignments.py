"""Words of the form NAME=VALUE, as flags and ROS parameters give them."""

from collections.abc import Callable, Iterable
from typing import Any

from tendon_hand.errors import InputError, shown


def assignments(
    words: Iterable[str] | None,
    flag: str,
    form: str,
    convert: Callable[[str], Any] = str,
    default_name: str = "",
    *,
    split: Callable[[str, str], tuple[str, str, str]] = str.rpartition,
) -> dict[str, Any]:
    """By name: its value.

    Args:
        words: As they were typed.
        flag: Where they were given, for messages.
        form: How to write one, for messages, as in "FINGER=NUMBER".
        convert: Makes a value from its text, or raises `ValueError`.
        split: By default a name may hold `=`. With `str.partition`, a value may instead.
        default_name: That of a word which is only a value. Without it, such a word is refused.

    Raises:
        InputError: A word has another form, or a name is given twice.
    """
    by_name = {}
    for word in words or ():
        name, _, text = (part.strip() for part in split(word, "="))
        if (name := name or default_name) in by_name:
            raise InputError(f"{flag}: {name} is given twice. Write {form} once for each.")
        try:
            if not name:
                raise ValueError
            by_name[name] = convert(text)
        except ValueError:
            raise InputError(f"{flag}: write {form}, not {shown(word)}") from None
    return by_name
