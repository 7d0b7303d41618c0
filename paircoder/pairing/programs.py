"""Finds the program in a reply, among prose, drafts, thoughts and usage examples."""

import ast
import builtins
import re
import symtable
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from markdown_it import MarkdownIt
from markdown_it.token import Token

from paircoder.pairing.code_blocks import CONVENTIONS, Conventions
from toolchains.syntax import UNREADABLE, tree_of
from toolchains.text import one_line, shorten

_THOUGHT = re.compile(
    r"^[ \t]*(<((?i:think|thinking|reasoning))>.*?(</\2>|\Z)|\[THINK\].*?(\[/THINK\]|\Z))",
    re.DOTALL | re.MULTILINE,
)
# Some chat templates open the tag themselves, so that the reply only closes it.
_THOUGHT_END = re.compile(r"^</think>|</think>[ \t]*$", re.MULTILINE)
_FENCE_AFTER_PROSE = re.compile(r"(?:(?<=:)|(?<=[^\d\s>][.!*>])) ?(```\w+)$", re.MULTILINE)
_FENCE_AFTER_CODE = re.compile(r"^([^`\n]*[^`\s>]>?)```$|(?<=</svg>)```", re.MULTILINE)
_SOURCE = r"(code|program|script|file|svg|function|class|plot|chart|elements|shapes|paths|lines)"
# "The rest of the list stays the same" is a comment on data, not a hole in the program.
_LEFT_OUT = (
    rf"\b((rest|remainder)( of (\w+ ){{0,2}}{_SOURCE}|(?! of))|everything else"
    rf"|(remaining|existing|previous|other) {_SOURCE})\b[^\n]{{0,60}}?"
    r"\b(same|unchanged|as before|as above|omitted|here)\b"
)
_COMMENT = r"(#|//|<!--|%|\{?/\*)"
_ELISION_IN_CODE = re.compile(
    rf"^[ \t]*({_COMMENT}|\.\.\.|…)[ \t.…(\[]*((keep|leave|and|all|the|your) )*{_LEFT_OUT}"
    rf"|{_COMMENT}[ \t]*(\.\.\.|…)[ \t(]*(rest|existing|remaining|same|unchanged|previous)\b",
    re.IGNORECASE | re.MULTILINE,
)
_ELISION_IN_PROSE = re.compile(_LEFT_OUT, re.IGNORECASE)
_ONLY_IN_CODE = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef, ast.Call)
_LONGEST_REMARK, _LONGEST_QUOTE = 600, 6
_SNIPPET_SHARE, _EXCERPT_SHARE = 0.2, 0.6


class Unusable(Exception):
    """Says what is wrong with a reply, to its author and to the user alike."""


class NoProgram(Unusable):
    pass


@dataclass(frozen=True)
class Program:
    code: str
    remark: str


@dataclass(frozen=True)
class Block:
    tag: str
    code: str
    closed: bool


def without_thoughts(reply: str) -> str:
    return _THOUGHT_END.split(_THOUGHT.sub("", re.sub(r"\r\n?", "\n", reply)))[-1].strip()


def read_program(
    reply: str,
    language: str,
    previous: str = "",
    restored: Callable[[str], str] = str,
    tests: bool = False,
) -> Program:
    """`restored` undoes what a listing did to code that the reply has copied from one."""
    text = without_thoughts(reply)
    blocks, prose = split_blocks(text)
    if blocks and not blocks[-1].closed:
        raise Unusable("The reply ended inside a code block. Send the whole program.")
    conventions = CONVENTIONS.get(language, Conventions())
    tagged = [block.code for block in blocks if block.tag in (language, *conventions.tags)]
    codes = tagged or [block.code for block in blocks if not block.tag]
    if not codes and (bare := _unfenced(text, language, conventions)):
        codes, prose = [bare], text.replace(bare, "")
    if not (codes := [restored(code) for code in codes if code.strip()]):
        raise NoProgram(f"The reply held no program. Send it in one ```{language} block.")
    codes = [each for each in codes if conventions.is_test(each) == tests] or codes
    code = _final(codes, previous, conventions)
    if _is_partial(code, prose, previous, language, conventions):
        raise Unusable("The reply left part of the program out. Send all of it.")
    return Program(code.strip("\n") + "\n", remark_of(prose))


def remark_of(prose: str) -> str:
    return shorten(one_line(prose), _LONGEST_REMARK)


def leaves_out(code: str, previous: str) -> bool:
    """Whether it has a new comment such as "the rest stays the same"."""
    return any(found[0] not in previous for found in _ELISION_IN_CODE.finditer(code))


def split_blocks(text: str) -> tuple[list[Block], str]:
    """The fenced blocks, and the prose around them."""
    text = _FENCE_AFTER_CODE.sub(r"\1\n```\n", _FENCE_AFTER_PROSE.sub(r"\n\1", text))
    lines = text.split("\n")
    blocks = []
    # By Markdown's rules a deeply indented fence, as in a docstring, is only text. Failing that,
    # the whole block may be what is indented.
    for token in _fences(text) or _fences(text, "code"):
        if token.map:
            first, end = token.map
            closed = end - first > 1 and set(lines[end - 1].strip("> \t")) == set(token.markup)
            # "python title=a", "{python}" and "chart.py" all name a language.
            tag = re.split(r"[\s:]", token.info.strip().lower())[0].strip("{}").rpartition(".")[2]
            if tag or token.content.strip():
                blocks.append(Block(tag, token.content, closed))
            lines[first:end] = [""] * (end - first)
    return blocks, "\n".join(lines)


def _fences(text: str, *ignored_rules: str) -> list[Token]:
    parser = MarkdownIt().disable(["html_block", "inline", *ignored_rules])
    return [token for token in parser.parse(text) if token.type == "fence"]


def _unfenced(text: str, language: str, conventions: Conventions) -> str | None:
    for opening, closing in conventions.spans:
        start, end = re.search(opening, text, re.MULTILINE), text.rfind(closing)
        if start and start.end() <= end:
            return text[start.start() : end + len(closing)]
    nodes = ast.walk(tree_of(text)) if language == "python" else ()
    return text if any(isinstance(node, _ONLY_IN_CODE) for node in nodes) else None


def _final(codes: list[str], previous: str, conventions: Conventions) -> str:
    """The last block that is no snippet, depends on no earlier one, and is not the old program."""
    longest = max(codes, key=len)
    defined: set[str] = set()
    whole, has_whole = [], conventions.is_whole(longest)
    for code in codes:
        bound, free = _names(code)
        fragment = has_whole and not conventions.is_whole(code)
        if len(code) >= _SNIPPET_SHARE * len(longest) and not (free & defined or fragment):
            whole.append(code)
        defined |= bound
    return ([code for code in whole if code != previous] or whole or [longest])[-1]


def _is_partial(
    code: str, prose: str, previous: str, language: str, conventions: Conventions
) -> bool:
    if leaves_out(code, previous):
        return True
    short, needed = len(code) < _EXCERPT_SHARE * len(previous), _names(code)[1]
    if short and code.strip() in previous and code.count("\n") <= _LONGEST_QUOTE:
        return True
    if language == "python" and short and needed & _names(previous)[0]:
        return True
    alone = not needed if language == "python" else conventions.is_whole(code)
    return (short or not alone) and bool(_ELISION_IN_PROSE.search(prose))


def _names(code: str) -> tuple[set[str], set[str]]:
    """The global names that Python code binds, and those that it needs from elsewhere."""
    try:
        module = symtable.symtable(code, "program", "exec")
    except UNREADABLE:
        return set(), set()
    bound = {symbol.get_name() for symbol in module.get_symbols() if symbol.is_local()}
    used = {each.get_name() for each in _symbols(module) if each.is_global()}
    return bound, used - bound - set(dir(builtins))


def _symbols(table: symtable.SymbolTable) -> Iterator[symtable.Symbol]:
    yield from table.get_symbols()
    for child in table.get_children():
        yield from _symbols(child)
