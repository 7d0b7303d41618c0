from tests.toolchains.samples import Samples


def _svg(body):
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 200 100">\n{body}\n</svg>'


_SHAPES = """\
<style>.warm { fill: tomato; stroke: #333; stroke-width: 2 }</style>
<defs><linearGradient id="sky"><stop stop-color="#F00"/>
<stop offset="1" style="stop-color:rgb(0, 0, 255)"/></linearGradient>
<path id="arrow" d="M0 0l10 0l-5 8z"/></defs>
<rect class="warm" x="5" y="5" width="20" height="15" rx="2"/>
<circle class="warm" cx="40" cy="12" r="8" style="opacity:.8"/>
<g transform="translate(70,5) rotate(30) scale(1.5)" fill="green" color="purple">
<ellipse cx="5" cy="2" rx="6" ry="3"/>
<polygon points="12,0 20,0 16-4" fill="currentColor"/>
</g>
<text x="10" y="85" font-size="12" transform="rotate(-5)">Hi &amp; bye</text>
<rect x="120" y="10" width="30" height="10%" fill="url(#sky)"/>
<use href="#arrow" x="10" y="40" fill="orange"/>
<line x1="30" y1="40" x2="60" y2="60" stroke="blue" stroke-dasharray="4 2"/>
<path d="M90 50q10-20 20 0z" transform="rotate(20 100 45)"/>"""

SAMPLES = Samples(
    good=_svg('<rect x="10" y="10" width="180" height="80" fill="#f00"/>'),
    broken=_svg("<g>\n</text>"),
    fault="mismatch",
    line=3,
    empty=_svg("<g/>"),
    # SVG has no loops, but this much noise takes hours.
    endless=_svg(
        '<filter id="f"><feTurbulence baseFrequency=".1" numOctaves="99999999"/></filter>'
        '<rect width="200" height="100" filter="url(#f)"/>'
    ),
    editable={"shapes": _svg(_SHAPES)},
)
