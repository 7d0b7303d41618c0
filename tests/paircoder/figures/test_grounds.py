"""A target with white ink on a clear ground, which would be blank on white."""

from paircoder.fit import fit
from tests.paircoder.fit.benches import drawn, svg, verifier

BAR = '<rect x="6" y="34" width="36" height="8" fill="#ffffff"/>'


def logo(radius=11, colour="#ffffff", bar=BAR):
    return svg(f'<circle cx="24" cy="17" r="{radius}" fill="{colour}"/>', bar)


def checked(draft):
    return verifier(draft, drawn(logo())).verify(draft)


def test_a_faithful_white_logo_is_not_blank():
    evidence = checked(logo())
    assert (evidence.ok, evidence.score, evidence.findings) == (True, 1, ())
    assert evidence.render.ground == "#303030"


def test_a_white_part_that_is_missing_is_found():
    assert [each.kind for each in checked(logo(bar="")).findings] == ["missing"]


def test_white_is_offered_for_a_part_in_another_colour():
    (finding,) = checked(logo(colour="#dd2e44")).findings
    assert finding.wanted == "#ffffff"


def test_white_shapes_are_fitted():
    draft = logo(radius=9)
    made = fit(verifier(draft, drawn(logo())), draft, seconds=100)
    assert (made.program, made.after) == (logo(), 0)
