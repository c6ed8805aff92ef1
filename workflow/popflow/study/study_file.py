"""Reading a study's YAML file strictly, with the line of each setting."""

from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import Any

import yaml

from popflow.errors import InputError, refuse

TIMESTAMP = "tag:yaml.org,2002:timestamp"


class StudyFile:
    """`settings` are as the file gives them. A slip in the YAML, a repeated key or an impossible date is refused."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            text = path.read_text(encoding="utf-8-sig")
            root = yaml.compose(text, yaml.SafeLoader)
            if not isinstance(root, yaml.MappingNode):
                raise InputError(f'{path}, line 1: a study is a list of settings, a line each, like "study: NAME".')
            refuse(self._faults(root, ""))
            self._root: yaml.Node = root
            self.settings: dict[str, Any] = yaml.safe_load(text)
        except OSError as error:
            raise InputError(f"{path}: cannot be read ({error.strerror}). Check the path.") from error
        except UnicodeDecodeError as error:
            raise InputError(f"{path}: not UTF-8 text (byte {error.start}). Save it as UTF-8.") from error
        except yaml.MarkedYAMLError as error:
            raise InputError(self._slip(error)) from error
        except yaml.YAMLError as error:
            raise InputError(f"{path}: not YAML ({error}).".replace("\n", " ")) from error

    def where(self, setting: str) -> str:
        """The file and line of a setting like "census.dates", to start a message with. Empty if the file lacks it."""
        node = self._root
        for part in setting.split("."):
            if part not in (children := _children(node)):
                return ""
            start, node = children[part]
        return self._line(start)

    def _faults(self, node: yaml.Node, setting: str) -> Iterator[str]:
        if isinstance(node, yaml.MappingNode):
            first_lines: dict[str, int] = {}
            for key, child in node.value:
                name = f"{setting}.{key.value}".lstrip(".")
                if name in first_lines:
                    yield (
                        f'{self._line(key)}"{name}" is already set in line {first_lines[name]}. Put its settings '
                        "together under one."
                    )
                first_lines.setdefault(name, key.start_mark.line + 1)
                yield from self._faults(child, name)
        elif isinstance(node, yaml.SequenceNode):
            for child in node.value:
                yield from self._faults(child, setting)
        elif node.tag == TIMESTAMP:
            try:
                date(*map(int, node.value[:10].split("-")))
            except ValueError:
                yield f'{self._line(node)}"{node.value}" is not a date. Write year, month and day, like 2015-08-01.'

    def _slip(self, error: yaml.MarkedYAMLError) -> str:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        began = error.context_mark.line + 1 if error.context_mark else line
        context = f", {error.context} that starts in line {began}" if began != line else ""
        fix = (
            "Indent with spaces, not tabs."
            if "\\t" in str(error.problem)
            else "Check the indents, brackets and quotes."
        )
        return f"{self.path}, line {line}: not valid YAML ({error.problem}{context}). {fix}"

    def _line(self, node: yaml.Node) -> str:
        return f"{self.path}, line {node.start_mark.line + 1}: "


def _children(node: yaml.Node) -> dict[str, tuple[yaml.Node, yaml.Node]]:
    """By key or by number in a list: the node at which each entry starts, and its value."""
    if isinstance(node, yaml.MappingNode):
        return {key.value: (key, child) for key, child in node.value}
    if isinstance(node, yaml.SequenceNode):
        return {str(number): (child, child) for number, child in enumerate(node.value)}
    return {}
