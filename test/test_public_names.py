"""The public surface is documented, and the reference in the manual is that documentation."""

import ast
import inspect
import json
import re
import runpy

import pytest

import tendon_hand
from support import ROOT

pytest.importorskip("griffe", reason="the `test` extra is not installed")
SCRIPT = runpy.run_path(str(ROOT / "scripts/api_reference.py"))
PUBLIC = [*(getattr(tendon_hand, name) for name in tendon_hand.__all__), *SCRIPT["RETURNED"]]


def test_the_reference_is_up_to_date():
    assert SCRIPT["PAGE"].read_text(encoding="utf-8") == SCRIPT["reference"](), "run `make reference`"
    assert set(tendon_hand.__all__) <= set(dir(tendon_hand))


@pytest.mark.parametrize("thing", PUBLIC, ids=lambda thing: thing.__name__)
def test_each_member_has_a_docstring_that_gives_its_arguments(thing):
    names = SCRIPT["_members"](thing) if inspect.isclass(thing) else []
    members = [thing, *(getattr(thing, name) for name in names)]
    assert [each for each in members if (callable(each) or isinstance(each, property)) and not each.__doc__] == []
    for call in (each for each in members if inspect.isfunction(each) or inspect.ismethod(each)):
        code = inspect.unwrap(call).__code__
        arguments = set(code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]) - {"self", "cls"}
        assert arguments <= set(re.findall(r"^\s+(\w+):", call.__doc__, re.MULTILINE)), call.__qualname__


def test_no_package_uses_another_s_underscore_names():
    defined, used = {}, []
    for path in [*ROOT.glob("tendon_hand/**/*.py"), *ROOT.glob("mujoco_twin/**/*.py")]:
        package = path.relative_to(ROOT).parts[:2]
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            name = getattr(node, "name", None) or getattr(node, "id", None) or getattr(node, "attr", "")
            is_stored = isinstance(getattr(node, "ctx", None), ast.Store)
            is_own = isinstance(node, ast.Name) or getattr(getattr(node, "value", None), "id", "") == "self"
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef) or (is_stored and is_own):
                defined.setdefault(name, set()).add(package)
            elif isinstance(node, ast.Attribute | ast.alias) and re.match(r"_[a-zA-Z]", name):
                used.append((name, package, f"{path}:{node.lineno}"))
    assert [(place, name) for name, package, place in used if package not in defined.get(name, {package})] == []


def test_the_reference_has_each_key_of_a_spec_and_whole_sentences():
    page = SCRIPT["PAGE"].read_text(encoding="utf-8")
    tables = json.loads((ROOT / "config/hand.schema.json").read_text(encoding="utf-8"))["$defs"].values()
    assert {key for table in tables for key in table["properties"]} <= set(re.findall(r"^\| `(\w+)` \|", page, re.M))
    assert "| `max_tension` | `50` |" in page and "| `sg90` | 4.8 | 0.177 | 0.12 | 180 |" in page
    assert re.findall(r"^Returns: [^A-Z\d`].*", page, re.M) == []
