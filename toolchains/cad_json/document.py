"""JSON in which every value knows its place and its line, so that a fault can name them."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from toolchains.base import Diagnostic, warning
from toolchains.editing.spans import Span
from toolchains.errors import InputError

_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|[^\s\ufeff,:\[\]{}"]+|[\[\]{}\n]')
_LARGEST = 1e9
_LONGEST_NAME = 40
_Tokens = Iterator[tuple[int, re.Match[str]]]


class JsonError(InputError):
    def __init__(self, message: str, line: int | None) -> None:
        super().__init__(message)
        self.line = line


@dataclass(frozen=True)
class JsonNode:
    value: Any
    """An object is a dict of nodes. An array is a list of plain values."""
    line: int
    path: tuple[str, ...] = ()
    repeated: list["JsonNode"] = field(default_factory=list)
    """Members that are lost, because a later one has the same name."""
    spans: list[Span] = field(default_factory=list)
    """Where a plain value is written, or each one in an array."""

    @property
    def name(self) -> str:
        return self.path[-1]

    @property
    def place(self) -> str:
        names = [name for name in self.path[1:] if name != "sketch"] or self.path
        return " > ".join(json.dumps(name[:_LONGEST_NAME])[1:-1] for name in names) or "The JSON"

    def fault(self, problem: str) -> JsonError:
        return JsonError(f"{self.place} {problem}", self.line)

    def error(self, problem: str) -> Diagnostic:
        return Diagnostic(message=f"{self.place} {problem}", line=self.line)

    def warning(self, problem: str) -> Diagnostic:
        return warning(f"{self.place} {problem}", self.line)

    def members(self) -> dict[str, "JsonNode"]:
        if not isinstance(self.value, dict):
            raise self.fault('must be an object, as in {"name": …}.')
        return self.value

    def get(self, name: str, default: object = None) -> "JsonNode":
        if name in self.members():
            return self.members()[name]
        if default is None:
            raise self.fault(f'lacks "{name}".')
        return JsonNode(default, self.line, (*self.path, name))

    def number(self) -> float:
        if not _is_number(self.value):
            raise self.fault("must be a plain number, below a billion.")
        return float(self.value)

    def numbers(self, count: int) -> list[float]:
        listed = self.value if isinstance(self.value, list) else []
        if len(listed) != count or not all(map(_is_number, listed)):
            raise self.fault(f"must be a list of {count} plain numbers.")
        return [float(each) for each in listed]

    def descendants(self) -> Iterator["JsonNode"]:
        """Itself first."""
        yield self
        for member in self.value.values() if isinstance(self.value, dict) else ():
            yield from member.descendants()


def parse(text: str) -> JsonNode:
    try:
        json.loads(text.removeprefix("\ufeff"))  # so that what follows can rely on the syntax
        tokens = _tokens(text)
        line, first = next(tokens)
        return _node(first, tokens, line, ())
    except json.JSONDecodeError as error:
        raise JsonError(
            f"This is not JSON: {error.msg.removesuffix(' at')} at column {error.colno}. "
            "JSON has no comments, arithmetic or trailing commas.",
            error.lineno,
        ) from None
    except (RecursionError, ValueError):
        raise JsonError("The JSON is nested too deeply, or has too long a number.", None) from None


def _tokens(text: str) -> _Tokens:
    line = 1
    for token in _TOKEN.finditer(text):
        if token[0] == "\n":
            line += 1
        else:
            yield line, token


def _node(first: re.Match[str], rest: _Tokens, line: int, path: tuple[str, ...]) -> JsonNode:
    if first[0] not in ("{", "["):
        return JsonNode(json.loads(first[0]), line, path, spans=[Span(*first.span())])
    node = JsonNode({} if first[0] == "{" else [], line, path)
    for line, token in rest:
        if token[0] in ("}", "]"):
            break
        if first[0] == "[":
            item = _node(token, rest, line, path)
            node.value.append(item.value)
            node.spans.extend(item.spans)
            continue
        name = json.loads(token[0])
        if name in node.value:
            node.repeated.append(node.value[name])
        node.value[name] = _node(next(rest)[1], rest, line, (*path, name))
    return node


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < _LARGEST
