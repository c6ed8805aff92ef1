"""A checksum of the code behind each script, so that a change in the library reruns the rules that it affects."""

import hashlib
import re
from functools import cache
from pathlib import Path

import popflow

PACKAGE = Path(popflow.__file__).parent
# An import, or the name of a module in a table of things that are loaded on demand.
IMPORT = re.compile(r"from (popflow[\w.]*) import (\([^)]*\)|.*)")
NAMED = re.compile(r'"(popflow\.[\w.]+):')
# The data that a module reads: a folder, and a pattern in it.
DATA = {
    PACKAGE / "report" / "pages.py": (PACKAGE / "report" / "site", "**/*.*"),
    PACKAGE / "report" / "dictionary.py": (PACKAGE / "report", "dictionary.yaml"),
    PACKAGE / "parameters.py": (popflow.HOME / "resources" / "parameters", "*.json"),
}


def code_stamp(script: str) -> str:
    found, waiting = set(), [popflow.HOME / "workflow" / "scripts" / f"{script}.py"]
    while waiting:
        path = waiting.pop()
        if path not in found:
            found.add(path)
            waiting += _read(path)[1]
    return hashlib.sha256("".join(sorted(_read(path)[0] for path in found)).encode()).hexdigest()[:16]


@cache
def _read(path: Path) -> tuple[str, list[Path]]:
    """A file's checksum, and the files of the library that it uses."""
    content, used = path.read_bytes(), list(Path.glob(*DATA[path])) if path in DATA else []
    # The packages' own files only list what can be loaded from them.
    if path.suffix == ".py" and path.name != "__init__.py":
        text = content.decode()
        modules = NAMED.findall(text)
        for package, names in IMPORT.findall(text):
            modules += [package, *(f"{package}.{name}" for name in re.findall(r"\w+", names))]
        files = (PACKAGE.parent / f"{module.replace('.', '/')}.py" for module in modules)
        used += filter(Path.is_file, files)
    return hashlib.sha256(content).hexdigest(), used
