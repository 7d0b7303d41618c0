from tests.toolchains.samples import Samples


def _svg(body):
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 200 100">\n{body}\n</svg>'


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
)
