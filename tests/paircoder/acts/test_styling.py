"""House styles and palettes, judged by what is drawn afterwards."""

import io
import re
import subprocess
import sys
import zipfile

import pytest
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont
from matplotlib.ft2font import FT2Font, LoadFlags

from paircoder import File, Limits, MemoryStore, Settings, Task, acts
from paircoder.events import Verified
from paircoder.export.archive import figure_or_zip
from paircoder.figures.finding import HOUSE_STYLE
from paircoder.inputs.styles import read_font, read_style
from paircoder.pairing import prompts
from paircoder.pairing.opening import open_session
from paircoder.records.seats import choose_seats
from paircoder.records.styles import HouseStyle
from paircoder.verify.verifier import Verifier
from sessions.bundles import read_bundle, write_bundle
from tests.fonts import FAMILY, web_font
from toolchains import InputError
from toolchains.font_files import faces
from toolchains.matplotlib.styling.script import styled
from toolchains.matplotlib.styling.settings import as_mplstyle
from toolchains.palette import FigureColour, is_shade, lightness, onto
from toolchains.style import NamedColour
from toolchains.trace import Element

NAVY, CORAL, MOSS = "#12436d", "#f46a25", "#4c8c2b"
HARD_CODED = """import matplotlib.pyplot as plt

plt.style.use("ggplot")
plt.rcParams.update({"font.family": "serif", "font.size": 14, "hatch.linewidth": 2})
BIG = {"family": "DejaVu Sans", "size": 14}

fig, ax = plt.subplots(figsize=(7, 5))
ax.plot([1, 3, 2], "r--", label="wet", lw=3.5)
ax.plot([2, 1, 3], color="purple", label="dry")
ax.plot([3, 2, 1], color="grey", label="usual")
ax.text(1, 2.5, "peak", fontdict=BIG)
ax.set_title("Rain", fontsize=22, loc="left", weight="bold", fontname="DejaVu Serif")
ax.tick_params(labelsize=14)
for side in ("left", "bottom"):
    ax.spines[side].set_visible(False)
ax.grid(True, axis="x")
ax.legend(fontsize=12)
plt.show()
"""
SEABORN = """import matplotlib.pyplot as plt
import seaborn as sns

fig, (left, right) = plt.subplots(1, 2)
kinds = ["a", "b"]
sns.barplot(x=kinds, y=[1, 2], hue=kinds, ax=left)
sns.scatterplot(x=[1, 2], y=[2, 1], hue=kinds, palette="Set2", ax=right)
right.plot([1, 2], color=plt.cm.Dark2(2))
for name in ["crimson"]:
    right.plot([2, 2], color=name, label=name)
right.legend()
"""
PANELS = """import matplotlib.pyplot as plt
import pandas as pd

fig, (left, right) = plt.subplots(1, 2)
pd.Series([1, 3, 2]).plot(ax=left, grid=True)
twin = left.twinx()
twin.plot([5, 1, 2], color="k")
right.barh(["a", "b"], [1, 2])
"""
SPELLINGS = {
    "#ff0000": ("red", "#F00", "#ff0000", "rgb(255,0,0)", "hsl(0, 100%, 50%)", "RED", "#ff0000ff"),
    "#0000ff": ("blue", "#00f", "#0000FF", "rgb(0%, 0%, 100%)", "rgb(0 0 255)", "Blue", "#00ff"),
    "#008000": ("green", "#008000", "rgb(0, 128, 0)", "rgba(0,128,0,1)", *["#008000"] * 3),
    "#ffa500": ("orange", "#FFA500", "rgb(255, 165, 0)", *["#ffa500"] * 4),
    "#800080": ("purple", "#800080", "rgb(128,0,128)", *["#800080"] * 4),
    "#008080": ("teal", "#008080", "rgb(0,128,128)", *["#008080"] * 4),
}


class Figure:
    def __init__(self, name, program, style=None, store=None):
        task = Task(code=File(name, program.encode()), style=style)
        self.store = store or MemoryStore()
        self.session, self.toolchain = open_session(
            task, choose_seats("builtin"), Settings(), self.store
        )
        self.run()

    @property
    def verifier(self):
        return Verifier.of(self.session.state, self.toolchain, self.store)

    @property
    def now(self):
        return acts.StyledRound.of(self.session, self.toolchain)

    @property
    def program(self):
        return self.session.state.latest.program

    @property
    def series(self):
        return {name: each.colour for each in self.now.colours for name in each.series}

    def run(self):
        evidence = self.verifier.verify(self.program)
        assert evidence.ok, evidence.errors
        self.session.update(lambda _: [Verified(evidence=evidence)])
        self.departures = {each.issue for each in evidence.checks if each.kind == HOUSE_STYLE}

    def restyle(self, style):
        acts.restyle(self.session, self.now, style)
        self.run()

    def recolour(self, changes):
        acts.recolour(self.session, self.now, changes, "Other colours")
        self.run()


def palette(*colours):
    return tuple(NamedColour(colour=each) for each in colours)


def house(store):
    fonts = read_font(File("quarry.woff2", web_font()), store, Limits())
    return HouseStyle(name="Report", font=FAMILY, fonts=fonts, palette=palette(NAVY, CORAL, MOSS))


def test_a_script_that_names_everything_departs_and_is_put_into_the_style():
    style = house(store := MemoryStore())
    chart = Figure("chart.py", HARD_CODED, style, store)
    assert chart.departures == {
        f"house_{each}" for each in ("font", "type", "title", "colour", "ground", "grid", "frame")
    }
    assert f'"font.family": "{FAMILY}"' in "".join(
        prompts.build("write", "A", chart.session.state, chart.toolchain, store).parts[:1]
    )

    chart.restyle(style)
    assert chart.departures == set()
    assert chart.series == {"wet": NAVY, "dry": CORAL, "usual": "#808080"}
    assert not chart.session.state.latest.evidence.diagnostics
    assert 'ax.set_title("Rain", fontname="Quarry Serif")\nax.legend()\n' in chart.program
    assert '{"hatch.linewidth": ' in chart.program and "lw=2," in chart.program
    assert chart.now.trace.inches == (3.5, 2.62)

    length = len(chart.session.log)
    acts.restyle(chart.session, chart.now, style)
    assert len(chart.session.log) == length

    chart.restyle(style.model_copy(update={"palette": palette(CORAL, MOSS, NAVY)}))
    assert chart.series == {"wet": CORAL, "dry": MOSS, "usual": "#808080"}
    acts.undo(chart.session)
    assert chart.session.state.brief.style.colours == [NAVY, CORAL, MOSS]


def test_pandas_and_bars_on_their_side_get_the_grid_and_a_second_scale_its_spine():
    chart = Figure("chart.py", PANELS)
    for size in (7, 8):
        chart.restyle(HouseStyle(type_pt=size))
        assert chart.departures == set()
        grids = [each.ruled_axes for each in chart.now.trace.elements if each.kind == "grid"]
        assert grids == [{"y"}, {"x"}]
        assert chart.program.count(".grid(") == 5 and chart.program.count("set_visible(True)") == 1


def test_what_only_resembles_a_setting_stays():
    lines = ["df.plot.box()", "grid(df)", "title('A', size=3)", "ax.legend()"]
    own = "def grid(d): d.plot()\ndef title(words, size): pass\nfor ax in axes:\n    ax.grid()\n"
    trace = Figure("chart.py", PANELS).now.trace.model_copy(update={"ending": None})
    made = styled(own + "\n".join(lines), trace, HouseStyle())
    assert made.endswith("\n".join(["for ax in axes:\n    pass", *lines]))


def test_text_on_a_fill_stays_legible():
    box = FigureColour("#ffcc00", parts=["shapes"], beneath="#000000")
    new = onto([box], [NAVY])["#ffcc00"]
    assert is_shade(new, NAVY) and lightness(new) > 0.4


def test_a_drawings_dark_arrows_stay_dark():
    arrow = Element(kind="line", box=(0, 0, 9, 9), stroke="#22364a")
    (new,) = onto([FigureColour("#22364a", parts=["lines"], element=arrow)], ["#e69f00"]).values()
    assert lightness(new) == pytest.approx(lightness("#22364a"), abs=0.01)


def test_a_font_travels_in_a_bundle_and_in_the_zip(tmp_path):
    chart = Figure("chart.py", "import pandas as pd\n\npd.Series([1, 2]).plot()\n")
    chart.restyle(house(chart.store))
    copy = read_bundle(io.BytesIO(write_bundle(chart.session)), MemoryStore(), Limits())
    verifier = Verifier.of(copy.state, chart.toolchain, copy.store)
    made = figure_or_zip(verifier, chart.program, "zip", copy.state.brief.style.paper)
    assert made.warnings == ()
    zipfile.ZipFile(io.BytesIO(made.content)).extractall(tmp_path)
    pdf = tmp_path / "figure.pdf"
    assert b"QuarrySerif-Regular" in pdf.read_bytes()
    pdf.unlink()
    subprocess.run([sys.executable, "program.py"], cwd=tmp_path, check=True)
    assert b"QuarrySerif-Regular" in pdf.read_bytes()
    acts.undo(chart.session)
    assert chart.session.state.brief.style is None


def test_a_font_that_is_given_alone_ends_the_warning_until_that_is_undone():
    svg = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 40 20">'
    drawing = Figure("a.svg", f'{svg}<text y="15" font-family="{FAMILY}">Hi</text></svg>')
    assert "not installed" in drawing.session.state.latest.evidence.diagnostics[0].message
    acts.add_font(drawing.session, File("quarry.woff2", web_font()))
    drawing.run()
    assert drawing.session.state.latest.evidence.diagnostics == ()
    acts.undo(drawing.session)
    assert drawing.session.state.brief.fonts == {}


def test_colours_of_seaborn_of_a_colour_map_and_of_a_name_that_is_also_a_label():
    chart = Figure("chart.py", SEABORN)
    old = [each.colour for each in chart.now.colours if not each.is_furniture][:6]
    new = [NAVY, CORAL, MOSS, "#aa00aa", "#00aaaa", "#aaaa00"]
    chart.recolour(dict(zip(old, new, strict=True)))
    assert [each.colour for each in chart.now.colours][:6] == new
    assert "crimson" in chart.series
    chart.recolour({NAVY: CORAL, CORAL: NAVY, new[3]: "#123456"})
    assert [each.colour for each in chart.now.colours][:4] == [CORAL, NAVY, MOSS, "#123456"]
    assert chart.program.count("def recolour") == 1


def test_more_series_than_colours_get_shades_and_a_set_shares_a_series_colour():
    lines = "import matplotlib.pyplot as plt\nfor n in range(3):\n"
    lines += "    plt.plot([n, 1], label=n)\nplt.legend()"
    chart = Figure("chart.py", lines)
    chart.restyle(HouseStyle(palette=palette(NAVY, CORAL)))
    assert len({*chart.series.values()}) == 3 and is_shade(chart.series["2"], NAVY)
    other = Figure("other.py", lines.replace("range(3)", "[1]"))
    acts.restyle(other.session, other.now, HouseStyle(palette=palette(NAVY, CORAL)), chart.series)
    other.run()
    assert other.series == {"1": CORAL}
    other.restyle(HouseStyle(palette=palette(NAVY, MOSS)))
    assert other.series == {"1": MOSS}


def test_84_literals_of_six_colours_however_they_are_spelled():
    spelled = [each for spellings in SPELLINGS.values() for each in spellings]
    shapes = [
        f'<rect x="{at}" width="1" height="1" fill="{it}"/>'
        f'<rect x="{at}" y="1" width="1" height="1" {"class" if at % 2 else "style"}='
        f'"{f"c{at}" if at % 2 else f"fill: {it}"}"/>'
        for at, it in enumerate(spelled)
    ]
    rules = [
        f".c{at} {{ --own: {it}; fill: var(--own) }}" for at, it in enumerate(spelled) if at % 2
    ]
    drawing = Figure(
        "drawing.svg",
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 42 4">'
        f"<style>{' '.join(rules)} #f00:hover {{ fill: pink }}</style>{''.join(shapes)}"
        '<text id="f00" y="3.5" font-size="1" style="font: 1px Times">red #f00</text></svg>',
    )
    assert [each.colour for each in drawing.now.colours] == [*SPELLINGS, "#000000"]
    new = [NAVY, CORAL, MOSS, "#aa00aa", "#00aaaa", "#aaaa00", "#333333"]
    drawing.recolour(dict(zip([*SPELLINGS, "#000000"], new, strict=True)))
    assert [each.colour for each in drawing.now.colours] == new
    assert len(re.findall("|".join(new[:6]), drawing.program)) == 84
    assert "#f00:hover" in drawing.program and ">red #f00<" in drawing.program


def test_a_diagram_keeps_its_pale_fills_and_is_set_in_the_font_in_every_format():
    drawing = Figure(
        "boxes.svg",
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 90 30">'
        '<rect x="5" y="5" width="80" height="20" fill="#f8cecc" stroke="#b85450"/>'
        '<text x="9" y="19" font-size="9" font-family="Arial">Gateway</text></svg>',
    )
    drawing.restyle(house(drawing.store))
    box = next(each for each in drawing.now.trace.elements if each.stroke)
    assert box.stroke == NAVY and is_shade(box.fill, NAVY) and lightness(box.fill) > 0.8
    assert drawing.departures == set()
    drawing.restyle(house(drawing.store).model_copy(update={"palette": palette(MOSS)}))
    box = next(each for each in drawing.now.trace.elements if each.stroke)
    assert box.stroke == MOSS and is_shade(box.fill, MOSS)
    paper = drawing.session.state.brief.style.paper
    for kind, name in (("pdf", "QuarrySerif"), ("eps", "QuarrySerif"), ("svg", FAMILY)):
        made = figure_or_zip(drawing.verifier, drawing.program, kind, paper)
        assert name.encode() in made.content and made.warnings == ()


def test_a_style_is_made_from_a_figure_and_from_its_picture():
    chart = Figure("chart.py", HARD_CODED)
    picture = chart.store.get(chart.session.state.latest.evidence.render.png)
    for style in (chart.now.as_style(), read_style(File("a.png", picture), Limits())[0]):
        assert {*style.colours} >= {"#ff0000", "#800080"}
        assert (style.page, style.plot, style.grid) == ("#ffffff", "#e5e5e5", "both")
    own = chart.now.as_style()
    assert (own.palette[0].name, own.title_weight, own.title_place) == ("wet", "bold", "left")


def test_an_mplstyle_is_read_as_matplotlib_reads_it_and_written_again():
    sheet = (
        "\ufefffont.family: serif\r\nfont.serif: Nope, DejaVu Serif\r\nfont.size: 10\r\n"
        "xtick.labelsize: 8\r\naxes.prop_cycle: cycler('color', ['12436D', 'r'])\r\n"
        "axes.grid: True\r\ngrid.color: k\r\ngrid.alpha: 0.2\r\naxes.spines.top: False\r\n"
        "xtick.direction: in\r\ntext.usetex: True\r\naxes.facecolor: #eeeeee\r\n"
        "lines.solid_capstyle: butt\r\nfigure.figsize: 3.5, 2\r\n"
        "image.cmap: latte\r\naxes.titleweight: 700\r\n"
    )
    style, notes = read_style(File("lab.mplstyle", sheet.encode()), Limits())
    assert (style.name, style.font, style.type_pt) == ("lab", "DejaVu Serif", 8)
    assert (style.colours, style.widths_mm) == ([NAVY, "#ff0000"], (89,))
    assert (style.grid, style.grid_colour) == ("both", "#cccccc")
    assert style.frame == ("left", "bottom", "right")
    assert (style.details["xtick.direction"], style.details["axes.labelsize"]) == ("in", 1.25)
    assert "line 12" in notes[0] and "without it" in notes[0] and "'latte'" in notes[1]
    assert "text.usetex" in notes[2] and style.title_weight == "bold"
    for each in (style, HouseStyle(name="Größe")):
        assert read_style(File("x.mplstyle", as_mplstyle(each).encode()), Limits()) == (each, ())


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [("a.mplstyle", b"hello", "line 1"), ("a.mplstyle", b"\xff\xfe", "UTF-8")],
)
def test_a_file_that_is_no_style_is_refused_with_the_cause(name, content, cause):
    with pytest.raises(InputError, match=cause):
        read_style(File(name, content), Limits())


def test_a_letter_is_as_wide_as_the_font_says_and_not_as_one_of_its_parts(tmp_path):
    font, file = TTFont(io.BytesIO(web_font())), io.BytesIO()
    pen = TTGlyphPen(font.getGlyphSet())
    pen.addComponent("period", (1, 0, 0, 1, 0, 0))
    font["glyf"]["percent"] = pen.glyph(componentFlags=0x200)
    font.save(file)
    [made] = faces(file.getvalue()).artifacts.values()
    (tmp_path / "made.ttf").write_bytes(made)
    drawn = FT2Font(str(tmp_path / "made.ttf")).load_char(ord("%"), LoadFlags.NO_SCALE)
    assert drawn.horiAdvance == font["hmtx"]["percent"][0]


def test_a_chart_with_no_legend_has_its_colours_named_by_its_loop():
    loop = 'for colour, source in (("red", "Coal"), ("blue", "Wind")):\n'
    loop += '    plt.bar(source, 1, color=colour)\nplt.text(0, 1, "40", bbox={"fc": "w"})'
    colours = Figure("chart.py", f"import matplotlib.pyplot as plt\n{loop}").now.colours
    assert [each.name for each in colours[:2]] == ["Coal", "Wind"]
    assert not any(each.series for each in colours)


def test_a_file_that_is_no_font_is_refused():
    with pytest.raises(InputError, match=r"cut\.woff2 cannot be used"):
        read_font(File("cut.woff2", web_font()[:500]), MemoryStore(), Limits())
