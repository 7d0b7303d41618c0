import json

from tests.toolchains.samples import Samples


def polygon(*corners):
    sides = zip(corners, [*corners[1:], corners[0]], strict=True)
    return {
        f"line_{number}": {"Start Point": start, "End Point": end}
        for number, (start, end) in enumerate(sides, 1)
    }


def circle(x, y, radius):
    return {"circle_1": {"Center": [x, y], "Radius": radius}}


def part(*loops, forward=1, backward=0, operation="NewBody", angles=(0, 0, 0), at=(0, 0, 0)):
    return {
        "coordinate_system": {"Euler Angles": angles, "Translation Vector": at},
        "sketch": {"face_1": {f"loop_{number}": loop for number, loop in enumerate(loops, 1)}},
        "extrusion": {
            "extrude_depth_towards_normal": forward,
            "extrude_depth_opposite_normal": backward,
            "sketch_scale": 0.5,
            "operation": f"{operation}FeatureOperation",
        },
    }


def document(*parts):
    """Part N is on line N + 1."""
    lines = (f'"part_{number}": {json.dumps(each)}' for number, each in enumerate(parts, 1))
    return '{"parts": {\n' + ",\n".join(lines) + "\n}}"


OBLONG = polygon((0, 0), (4, 0), (4, 2), (0, 2))


SAMPLES = Samples(
    good=document(part(OBLONG)),
    broken=document(part(circle(0, 0, -1))),
    fault="part_1 > face_1 > loop_1 > circle_1 > Radius must be above zero",
    line=2,
    empty=document(),
    # JSON has no loops, but each of these holes takes longer to cut than the last.
    endless=document(part(OBLONG, *(circle(1 + n / 2000, 1, 0.5) for n in range(3000)))),
    editable={"peg": document(part(circle(2, 1, 0.5), backward=0.5, at=(1, 2, 3)))},
)
