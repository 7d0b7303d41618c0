"""What a result says of the figures that a script made, when there are several or none."""

from collections.abc import Sequence

from toolchains.base import MOST_FIGURES, FigureChoice, Options, Result, warning
from toolchains.text import counted

BLANK = "The render is blank: the program drew nothing."


def which_figure(
    result: Result, choices: Sequence[FigureChoice], number: int, options: Options
) -> Result:
    if len(choices) < 2:
        return result
    shown = choices[number - 1]
    said = f"The program makes {len(choices)} figures. This is figure {number}"
    said += f", {shown.name}." if shown.name else "."
    result = result.model_copy(update={"figures": tuple(choices[:MOST_FIGURES]), "figure": number})
    if options.figure:
        return result.adding(
            facts=[f"{said} It is the one to work on: leave the others as they are."]
        )
    return result.adding(warning(said, shown.line))


def no_such_figure(number: int | None, made: int) -> str:
    return f"There is no figure {number}: the program makes {counted(made, 'figure')}."
