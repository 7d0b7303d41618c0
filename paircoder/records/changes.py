"""What is different about a file that a person has replaced, added or saved."""

from toolchains.record import Record
from toolchains.text import counted, quoted

_MOST_NAMED = 6


class FileChange(Record):
    name: str
    is_new: bool = False
    is_script: bool = False
    unwritten: int | None = None
    """The round whose changes had not been written back when the script was saved."""
    rows: tuple[int, int] | None = None
    """Of a table, before and after. The rest is about its columns."""
    added: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()
    renamed: tuple[tuple[str, str], ...] = ()
    now_text: tuple[str, ...] = ()
    """They held only numbers."""
    other_values: tuple[str, ...] = ()
    tidied: tuple[str, ...] = ()
    """What was done to make it as tidy as the table that it replaces."""
    untidy: tuple[str, ...] = ()
    """What that would take, for a table that the program reads as it was saved."""

    @property
    def may_break(self) -> bool:
        """A program that was written for the old table may not suit the new one."""
        return bool(self.removed or self.renamed or self.now_text or self.untidy)

    def __str__(self) -> str:
        if self.unwritten:
            return (
                f"{self.name} was saved in an editor. It lacks the changes of round "
                f"{self.unwritten}, which were not written back. They are still in that round."
            )
        if self.is_new or self.is_script:
            return f"{self.name} was {'added' if self.is_new else 'saved in an editor'}."
        before, after = self.rows or (0, 0)
        renamed = [f"{quoted(old)} to {quoted(new)}" for old, new in self.renamed]
        facts = {
            "Columns that are gone": [*map(quoted, self.removed)],
            "Renamed": renamed,
            "New columns": [*map(quoted, self.added)],
            "No longer all numbers": [*map(quoted, self.now_text)],
            "Other values in": [*map(quoted, self.other_values)],
            "It was tidied": [*self.tidied],
            "The program gets it as saved, without this tidying": [*self.untidy],
        }
        rows = f": {counted(after, 'row')}, where it had {before:,}" * (before != after)
        details = (f"{lead}: {_some(names)}." for lead, names in facts.items() if names)
        return " ".join([f"{self.name} has changed{rows}.", *details])


def _some(names: list[str]) -> str:
    more = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + f" and {more:,} more" * (more > 0)
