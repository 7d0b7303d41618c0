"""The parts that axes and figures come with: titles, labels, ticks, grids, spines and legends."""

from typing import Any, get_args

from matplotlib.axis import Axis, Tick
from matplotlib.legend import Legend
from matplotlib.offsetbox import DrawingArea, TextArea
from matplotlib.spines import Spine
from matplotlib.text import Text

from toolchains.matplotlib.tracing.history import Execution, History
from toolchains.matplotlib.tracing.part import ChartPart, labelled
from toolchains.trace import Role, Side

_HEADINGS: dict[str, tuple[Role, dict[str, str]]] = {
    "title": ("title", {}),
    "_left_title": ("title", {"side": "left"}),
    "_right_title": ("title", {"side": "right"}),
    "_suptitle": ("title", {}),
    "_supxlabel": ("axis label", {"axis": "x"}),
    "_supylabel": ("axis label", {"axis": "y"}),
}


def innermost(kind: type, chain: list[Any]) -> Any:
    return next((artist for artist in chain if isinstance(artist, kind)), None)


class Decorations:
    def __init__(self, history: History) -> None:
        self._history, self._of = history, history.of

    def part(self, chain: list[Any], axes: Any) -> ChartPart | None:
        """`chain` is the artist that draws, then each that it is drawn for."""
        artist = chain[0]
        if legend := innermost(Legend, chain):
            return self._of_legend(chain, legend)
        if axis := innermost(Axis, chain):
            return self._of_axis(artist, axis, innermost(Tick, chain))
        if isinstance(artist, Spine):
            side = artist.spine_type if artist.spine_type in get_args(Side) else None
            return ChartPart("spine", "spine", self._restyled(artist, axes), {"side": side})
        for attribute, (role, facts) in _HEADINGS.items():
            if isinstance(artist, Text) and getattr(chain[1], attribute, None) is artist:
                return ChartPart("text", role, self._worded(artist), dict(facts), 0)
        return None

    def backdrop(self, owner: Any) -> list[Execution | None]:
        """The calls that made and styled the background of a figure or of axes."""
        return self._restyled(owner.patch, owner)

    def legend(self, legend: Legend) -> ChartPart:
        calls = [*self._of(legend).calls, *self._of(legend.legendPatch).changed()]
        return ChartPart("legend", "legend", calls, {}, 0, legend, is_data=True, artist=legend)

    def _restyled(self, artist: Any, owner: Any) -> list[Execution | None]:
        return [*self._of(artist).changed()[::-1], self._of(owner).made]

    def _worded(self, text: Any) -> list[Execution | None]:
        past = self._of(text)
        return [*past.changed("text")[-1:], *past.changed()] or [past.made]

    def _of_legend(self, chain: list[Any], legend: Any) -> ChartPart:
        artist, made = chain[0], self._of(legend).made
        calls = [made, *self._of(artist).changed()]
        if artist is legend.get_title():
            return ChartPart("text", "legend title", self._worded(artist), {}, 0)
        box = innermost(DrawingArea, chain) or innermost(TextArea, chain)
        if box is None:
            return self.legend(legend)
        row = chain[chain.index(box) + 1]
        label = innermost(TextArea, row.get_children())._text
        index, words = legend.texts.index(label), labelled(label.get_text())
        series = self._history.series_of(legend)[index]
        origins = [call for each in series for call in self._of(each).calls]
        if artist is label:
            return ChartPart("text", "legend entry", calls + origins, words, index)
        return ChartPart("shape", "legend key", calls + origins, words, index, box)

    def _of_axis(self, artist: Any, axis: Any, tick: Any) -> ChartPart:
        letter = next((name for name, it in axis.axes._axis_map.items() if it is axis), "x")
        is_minor = tick is not None and not tick._major
        facts = {"axis": letter, "minor": is_minor}
        made = self._of(axis.axes).made
        if artist is axis.label:
            return ChartPart("text", "axis label", self._worded(artist), facts, 0)
        if artist is axis.offsetText:
            calls = [*self._of(axis.major).changed()[::-1], made, *self._of(artist).changed()]
            return ChartPart("text", "offset", calls, facts)
        if artist is getattr(axis, "pane", None):
            return ChartPart("area", "pane", self._restyled(artist, axis.axes), facts)
        grids = self._of(axis).changed("grid minor" if is_minor else "grid major")
        if artist is (tick.gridline if tick else getattr(axis, "gridlines", None)):
            calls = [*grids[::-1]] or [made]
            calls += self._of(artist).changed()
            shared_by = axis.axes, is_minor, calls[0]
            return ChartPart("grid", "grid", calls, {"minor": is_minor}, 0, shared_by)
        if tick is None:
            return ChartPart("spine", "spine", self._restyled(artist, axis.axes), facts)

        ticker = self._of(axis.minor if is_minor else axis.major)
        appearance = self._of(axis).changed("tick_params") + self._of(artist).changed()
        limits = self._of(axis.axes).changed(f"{letter}lim")
        if isinstance(artist, Text):
            calls = [*ticker.changed()[::-1], *appearance[::-1]] or [made]
            ordinal = (axis.minorTicks if is_minor else axis.majorTicks).index(tick)
            facts |= labelled(artist.get_text())
            return ChartPart("text", "tick label", [*calls, *limits], facts, ordinal)
        calls = [*ticker.changed("locator")[::-1], *appearance[::-1]] or [made]
        return ChartPart("tick", "tick marks", [*calls, *limits], facts, 0, (axis, is_minor))
