"""Reads examples and inputs as people type, paste or save them. Nothing here runs code."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import PurePath

from paircoder import tables
from paircoder.inputs.examples import inputs
from paircoder.inputs.examples.drafts import RawExamples, within_limit
from paircoder.inputs.examples.pictures import Pictures, names_picture, picture_in
from paircoder.inputs.examples.records import looks_like_records, read_records
from paircoder.inputs.examples.rows import SheetFile
from paircoder.inputs.examples.tabular import Columns as Columns
from paircoder.inputs.examples.tabular import read_tabular
from paircoder.inputs.examples.typed import looks_typed, read_typed
from paircoder.inputs.examples.values import BARE, checked, parse
from paircoder.inputs.files import File
from paircoder.records.blobs import Blob
from paircoder.synthesis.examples import (
    Example,
    Inputs,
    consistent,
    literal,
    picture_name,
    value_of,
)
from toolchains import InputError, Limits
from toolchains.errors import at
from toolchains.text import must_be_utf8

_USUAL = Columns()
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
    output_column: str = ""
    sheet: SheetFile | None = None
    """The whole table, with the rows that have no output yet."""

    def filling(self, other: "ParsedExamples") -> "ParsedExamples":
        """With the other's sheet in place of its own, and the examples of both."""
        examples = consistent([*self.examples, *other.examples])
        return replace(self, examples=examples, sheet=other.sheet, notes=self.notes + other.notes)


def read_text(
    text: str, limits: Limits, *, columns: Columns = _USUAL, pictures: Pictures | None = None
) -> ParsedExamples:
    """Blank text has no examples, and is no error."""
    limits.check_size("The text", len(text), "data")
    with _capitalised():
        return _finish(_from_text(text.removeprefix("\ufeff"), limits, columns), limits, pictures)


def read_file(
    name: str,
    content: bytes,
    limits: Limits,
    *,
    columns: Columns = _USUAL,
    pictures: Pictures | None = None,
) -> ParsedExamples:
    limits.check_size(name, len(content), "data")
    with must_be_utf8(name), _in(name):
        suffix = _suffix(name)
        if suffix in tables.SUFFIXES:
            drafts = read_tabular(name, content, limits, columns)
        elif suffix in _JSON:
            drafts = read_records(content.decode("utf-8-sig"), limits, columns.output)
        else:
            drafts = _from_text(content.decode("utf-8-sig"), limits, columns)
        if not (drafts.examples or drafts.sheet):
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


def read_value(text: str, limits: Limits, like: Sequence[Example] = ()) -> str:
    """Beside examples whose outputs are all text, it is text too."""
    limits.check_size("The value", len(text), "data")
    if not text.strip():
        raise InputError('The value is missing. Write "" for empty text.')
    with _capitalised():
        value, is_text = parse(text, limits), {type(value_of(e.output)) for e in like} == {str}
        is_bare = value is BARE or (is_text and not isinstance(value, str))
        return literal(text.strip() if is_bare else checked(value, limits))


def read_cell(args: Inputs, text: str, limits: Limits, like: Sequence[Example]) -> Example:
    """The example that a result makes, as it is typed into a sheet."""
    limits.check_size("The value", len(text), "data")
    with _capitalised():
        output = inputs.output_of(text, like, limits)
    return Example(args=args, output=literal(output), cell=_cell(output, text))


def read_sheet(
    file: File, like: Sequence[Example], limits: Limits, learnt: Columns, chosen: Columns = _USUAL
) -> ParsedExamples:
    """A file to apply a function to. One that is no table becomes a CSV.

    `learnt` names the columns that the examples came from. Rows with a result are examples too.
    """
    name, content = file.name, file.content
    limits.check_size(name, len(content), "data")
    with must_be_utf8(name), _in(name):
        if not like or any(example.picture for example in like):
            raise InputError("only a function with examples, and no pictures, can fill a file.")
        suffix, kinds = _suffix(name), inputs.kinds_of(like)
        if suffix not in tables.SUFFIXES:
            text, name = content.decode("utf-8-sig"), f"{PurePath(name).stem}.csv"
            if suffix in _JSON:
                content = inputs.json_as_table(text, kinds, limits, lines=suffix != ".json")
            else:
                content = inputs.lines_as_table(text, kinds, limits)
        return _finish(inputs.from_table(name, content, like, limits, learnt, chosen), limits, None)


@contextmanager
def _in(name: str) -> Iterator[None]:
    """As `at`, but the columns to choose from are kept."""
    try:
        yield
    except InputError as error:
        error.args = (f"{name}: {error}",)
        raise


def _cell(output: object, text: str) -> str | None:
    return text if text and isinstance(output, int | float) and text != repr(output) else None


def _suffix(name: str) -> str:
    suffix = PurePath(name).suffix.lower()
    if suffix and suffix not in SUFFIXES:
        raise InputError("save it as CSV, TSV, xlsx, JSON, JSON Lines or .txt.")
    return suffix


def _from_text(text: str, limits: Limits, columns: Columns) -> RawExamples:
    if "\0" in text:
        raise InputError("this is not plain text. Save it as UTF-8.")
    if looks_like_records(text):
        return read_records(text, limits, columns.output)
    if looks_typed(text):
        return read_typed(text, limits)
    return read_tabular("", text.encode(errors="replace"), limits, columns)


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
        if cell := _cell(draft.output, draft.cell):
            example = example.model_copy(update={"cell": cell})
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
        examples,
        drafts.function,
        drafts.columns,
        shown,
        files,
        drafts.input_columns,
        drafts.output_column,
        None if files else drafts.sheet,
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
        error.args = (message[:1].upper() + message[1:],)
        raise
