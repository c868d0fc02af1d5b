import re
from pathlib import Path

import tendon_hand


def test_the_manual_lists_just_what_is_exported():
    page = (Path(__file__).parents[1] / "docs/architecture.md").read_text()
    listed = re.findall(r"\w+", " ".join(re.findall(r"^\| (`[A-Z][^|]*)\|", page, re.MULTILINE)))
    assert sorted(listed) == sorted(tendon_hand.__all__)
    assert all(getattr(tendon_hand, name) and name in dir(tendon_hand) for name in listed)
