"""Arranges the panels' statements. What several have in common is said once, in a loop."""

from collections.abc import Iterator, Sequence

from toolchains.grouping import grouped
from toolchains.matplotlib.rebuilding.code import Code, assign, block, call, literal
from toolchains.matplotlib.rebuilding.frames import Step
from toolchains.matplotlib.rebuilding.layout import Layout


def written(
    steps: Sequence[list[Step]], files: Sequence[str], layout: Layout, is_terse: bool
) -> Iterator[list[str]]:
    """Each panel's first step draws the values in its file. The others dress it."""
    if len(steps) == 1:
        yield from ([*steps[0][0]], _flat(steps[0][1:]))
        return
    every = range(len(steps))
    users = {
        step: tuple(at for at in every if step in steps[at][1:])
        for own in steps
        for step in own[1:]
    }
    looped = set[Step]()
    for alike in sorted(grouped(users, users.__getitem__), key=lambda each: -len(users[each[0]])):
        among, body = users[alike[0]], _flat(alike)
        if body and (len(among) == len(steps) or (is_terse and (len(among) - 1) * len(body) > 2)):
            looped.update(alike)
            yield [block(f"for ax in {_axes(among, layout)}:", body)]

    def drawing(at: int) -> Step:
        return tuple(each.replace(literal(files[at]), "file", 1) for each in steps[at][0])

    own = [[each for each in steps[at] if each not in looped] for at in every]
    for among in map(tuple, grouped(every, drawing) if is_terse else ()):
        if len(among) > 1 and files[among[0]]:
            head = f"for ax, file in zip({_axes(among, layout)}, files):"
            yield [assign("files", [files[at] for at in among]), block(head, drawing(among[0]))]
            for at in among:
                del own[at][0]
    yield from ([f"ax = {layout.names[at]}", *_flat(own[at])] for at in every if _flat(own[at]))


def _axes(among: Sequence[int], layout: Layout) -> str:
    if len(among) == len(layout.names):
        return layout.every
    return call("", *(Code(layout.names[at]) for at in among))


def _flat(steps: Sequence[Step]) -> list[str]:
    return [statement for step in steps for statement in step]
