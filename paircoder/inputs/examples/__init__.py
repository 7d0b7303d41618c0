"""Reads examples and inputs as people type, paste or save them. Nothing here runs code."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import PurePath

from paircoder import tables
from paircoder.inputs.examples import inputs
from paircoder.inputs.examples.drafts import RawExamples, within_limit
from paircoder.inputs.examples.pictures import Pictures, names_picture, picture_in
from paircoder.inputs.examples.records import looks_like_records, read_records
from paircoder.inputs.examples.tabular import read_tabular
from paircoder.inputs.examples.typed import looks_typed, read_typed
from paircoder.inputs.examples.values import BARE, checked, parse
from paircoder.records.blobs import Blob
from paircoder.synthesis.examples import Example, Inputs, consistent, literal, picture_name
from toolchains import InputError, Limits
from toolchains.errors import at
from toolchains.text import must_be_utf8

_JSON = (".json", ".jsonl", ".ndjson")
SUFFIXES = (*tables.SUFFIXES, *_JSON, ".txt")


@dataclass(frozen=True)
class ParsedExamples:
    examples: tuple[Example, ...]
    """Without repeats or contradictions."""
    function: str | None = None
    """Its name, if the examples were typed as `name(...) = ...`."""
    columns: tuple[str, ...] = ()
    """A table's headings."""
    notes: tuple[str, ...] = ()
    """What was tidied or assumed, in sentences."""
    files: dict[Blob, bytes] = field(default_factory=dict)
    """Each example's picture, as PNG."""
    input_columns: tuple[str, ...] = ()
    """The headings of the arguments."""


def read_text(
    text: str, limits: Limits, *, output: str | None = None, pictures: Pictures | None = None
) -> ParsedExamples:
    """Blank text has no examples, and is no error."""
    limits.check_size("The text", len(text), "data")
    with _capitalised():
        return _finish(_from_text(text.removeprefix("\ufeff"), limits, output), limits, pictures)


def read_file(
    name: str,
    content: bytes,
    limits: Limits,
    *,
    output: str | None = None,
    pictures: Pictures | None = None,
) -> ParsedExamples:
    limits.check_size(name, len(content), "data")
    with must_be_utf8(name), at(name):
        suffix = _suffix(name)
        if suffix in tables.SUFFIXES:
            drafts = read_tabular(name, content, limits, output)
        elif suffix in _JSON:
            drafts = read_records(content.decode("utf-8-sig"), limits, output)
        else:
            drafts = _from_text(content.decode("utf-8-sig"), limits, output)
        if not drafts.examples:
            raise InputError("there are no examples in it.")
        return _finish(drafts, limits, pictures)


def read_call(text: str, arity: int | None, limits: Limits, like: Sequence[Example] = ()) -> Inputs:
    """From `4`, `f(4)`, `3, 'a'`, or bare text. Each is of the examples' kind, or refused."""
    limits.check_size("The input", len(text), "data")
    with _capitalised():
        parts = inputs.argument_texts(text.strip(), arity, limits)
        kinds = inputs.kinds_of(like) if like else [set() for _ in parts]
        return tuple(
            literal(inputs.typed_as(part.strip(), kind, limits))
            for part, kind in zip(parts, kinds, strict=False)
        )


def read_value(text: str, limits: Limits) -> str:
    limits.check_size("The value", len(text), "data")
    if not text.strip():
        raise InputError('The value is missing. Write "" for empty text.')
    with _capitalised():
        value = parse(text, limits)
        return literal(text.strip() if value is BARE else checked(value, limits))


def read_inputs(
    name: str, content: bytes, like: Sequence[Example], limits: Limits, named: Sequence[str] = ()
) -> inputs.InputTable:
    """A file to apply a function to. It is refused if no row can be used.

    A file without headings is given some. The arguments are the columns that are `named`, if it
    has them all, or else its first ones.
    """
    limits.check_size(name, len(content), "data")
    with must_be_utf8(name), at(name):
        if any(example.picture for example in like):
            raise InputError("a function of pictures cannot be applied to a file of rows.")
        suffix, kinds = _suffix(name), inputs.kinds_of(like)
        if suffix in tables.SUFFIXES:
            table = inputs.from_table(name, content, like, limits, named)
        elif suffix in _JSON:
            text = content.decode("utf-8-sig")
            table = inputs.from_json(text, kinds, limits, named, lines=suffix != ".json")
        else:
            table = inputs.from_lines(content.decode("utf-8-sig"), kinds, limits)
        if not table.inputs:
            raise InputError("there are no inputs in it.")
        if all(isinstance(each, InputError) for each in table.inputs):
            raise InputError(f"no row can be used. {table.inputs[0]}")
        return table


def _suffix(name: str) -> str:
    suffix = PurePath(name).suffix.lower()
    if suffix and suffix not in SUFFIXES:
        raise InputError("save it as CSV, TSV, xlsx, JSON, JSON Lines or .txt.")
    return suffix


def _from_text(text: str, limits: Limits, output: str | None) -> RawExamples:
    if "\0" in text:
        raise InputError("this is not plain text. Save it as UTF-8.")
    if looks_like_records(text):
        return read_records(text, limits, output)
    if looks_typed(text):
        return read_typed(text, limits)
    return read_tabular("", text.encode(errors="replace"), limits, output)


def _finish(drafts: RawExamples, limits: Limits, pictures: Pictures | None) -> ParsedExamples:
    files: dict[Blob, bytes] = {}
    by_input: dict[str, tuple[str, Example]] = {}
    for draft in within_limit(drafts.examples, limits):
        with at(draft.where):
            png = picture_in(draft.args, pictures, limits)
        args, picture = draft.args, None
        if png:
            files[picture := Blob.of(png)] = png
            args = (picture_name(picture),)
        example = Example.of(args, draft.output, picture)
        first = next(iter(by_input.values()), (draft.where, example))
        for where, other in (first, by_input.setdefault(example.key, (draft.where, example))):
            with at(f"{where} and {draft.where}"):
                consistent((other, example))
    examples = tuple(example for _, example in by_input.values())
    if files:
        _require_pictures(drafts, by_input)
    notes = list(drafts.notes)
    if repeats := len(drafts.examples) - len(examples):
        notes.append(f"{repeats:,} repeated example{'s are' if repeats > 1 else ' is'} left out.")
    notes = notes if len(notes) <= 12 else [*notes[:8], *notes[-4:]]
    shown = tuple(dict.fromkeys(notes))
    return ParsedExamples(
        examples, drafts.function, drafts.columns, shown, files, drafts.input_columns
    )


def _require_pictures(drafts: RawExamples, by_input: dict[str, tuple[str, Example]]) -> None:
    """Where one input is a picture, all must be."""
    for where, example in by_input.values():
        if not example.picture:
            given = next(draft.args[0] for draft in drafts.examples if draft.where == where)
            fault = "is missing" if names_picture(given) else "is not one, as the other inputs are"
            raise InputError(f"{where}: the picture {example.key[:200]} {fault}.")


@contextmanager
def _capitalised() -> Iterator[None]:
    """The readers' messages are written to follow a file's name."""
    try:
        yield
    except InputError as error:
        message = str(error)
        raise InputError(message[:1].upper() + message[1:]) from None
