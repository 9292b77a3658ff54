"""Each package imports only what the architecture page allows it."""

import ast
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SOURCE = ROOT / "src/rollfor"
ROWS = re.findall(
    r"^\| `(\w+)/` \|.*\|(.*)\|$", (ROOT / "docs/architecture.md").read_text("utf-8"), re.MULTILINE
)
ALLOWED = {package: set(re.findall(r"`([\w.]+)`", imports)) for package, imports in ROWS}
SHARED = {"errors", "lazily", "names"}


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_the_page_lists_every_package():
    assert set(ALLOWED) == {path.name for path in SOURCE.iterdir() if path.is_dir()} - {"__pycache__"}


@pytest.mark.parametrize("package", ALLOWED)
def test_a_package_imports_only_what_the_page_allows(package):
    allowed = tuple(f"rollfor.{name}." for name in ALLOWED[package] | SHARED | {package})
    strays = [
        (path.name, name)
        for path in (SOURCE / package).rglob("*.py")
        for name in imports_of(path)
        if name.startswith("rollfor.") and not f"{name}.".startswith(allowed)
    ]
    assert strays == []
