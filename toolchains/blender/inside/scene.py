"""What the scene holds once the program has ended: the model, and what is no part of it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import bpy  # type: ignore[import-not-found]
import numpy as np

from .meshes import Piece, pieces_of, placed

_SHAPES = ("MESH", "CURVE", "SURFACE", "FONT", "META")
_KINDS = {"FONT": "text", "META": "metaball", "GPENCIL": "grease pencil"}
_MOST_NAMED = 6


class SceneContents:
    def __init__(self) -> None:
        self._objects = list(bpy.context.scene.objects)
        self._reasons = _reasons_to_leave_out(self._objects)
        self.pieces = []
        for piece in _visible_pieces(set(self._reasons)):
            if _is_startup_cube(piece):
                self._reasons[piece[0]] = "Blender's start-up cube, which was never touched"
            else:
                self.pieces.append(piece)

    def facts(self) -> list[str]:
        kinds = Counter(_KINDS.get(each.type, each.type.lower()) for each in self._objects)
        listed = ", ".join(f"{count} {kind}" for kind, count in kinds.most_common())
        names = defaultdict(list)
        for name, reason in self._reasons.items():
            names[reason].append(name)
        return [
            f"Objects in the scene: {listed or 'none'}.",
            *(f"Left out as {reason}: {_some(each)}." for reason, each in names.items()),
        ]

    def dropped(self) -> list[str]:
        """What the program built that is missing from the model."""
        accounted_for = {piece[0] for piece in self.pieces} | set(self._reasons)
        guides = _guides(self._objects)
        placed_stems = {name.partition(".")[0] for name in accounted_for}
        faceless = [
            each.name
            for each in self._objects
            if each.type in _SHAPES and each.type != "META"  # a family shares one surface
            if each.name not in accounted_for and each not in guides
        ]
        unlinked = [
            each.name
            for each in bpy.data.objects
            if each.type in _SHAPES and not each.users and each.name != STARTUP_CUBE[0]
            if each.name not in placed_stems  # or it is the pattern of copies, as Leg of Leg.001
        ]
        problems = {
            "No faces, so not seen (a curve needs a bevel_depth or a fill)": faceless,
            "Never linked to a collection, so not in the scene (link or remove it)": unlinked,
        }
        return [f"{problem}: {_some(names)}." for problem, names in problems.items() if names]


def _visible_pieces(left_out: set[str]) -> Iterator[Piece]:
    """Curves, text and metaballs come as instances of a mesh, as particles and copies do."""
    shapes: dict[tuple[str, int], list[Piece]] = {}
    matrices = defaultdict(list)
    for instance in bpy.context.evaluated_depsgraph_get().object_instances:
        thing = instance.object
        # An evaluated copy can keep a name that a later object has taken.
        owner = (instance.parent if instance.is_instance else thing).original
        if thing.type != "MESH" or owner.name in left_out or _is_pattern(owner):
            continue
        if not instance.show_self or (thing.is_instancer and not thing.show_instancer_for_render):
            continue
        key = owner.name, thing.data.as_pointer()
        if key not in shapes:  # an instance is valid only until the next one is asked for
            shapes[key] = pieces_of(thing, owner.name)
        matrices[key].append(instance.matrix_world.copy())
    for key, pieces in shapes.items():
        places = np.array(matrices[key])
        yield from (placed(piece, places) for piece in pieces)


def _reasons_to_leave_out(objects: list[Any]) -> dict[str, str]:
    rendered = set(_rendered(bpy.context.scene.collection))
    reasons = {
        each.name: "hidden"
        for each in objects
        if each.type in _SHAPES or each.is_instancer
        if each not in rendered or not each.visible_get() or each.display_type == "WIRE"
    }
    for modifier in (each for thing in objects for each in thing.modifiers):
        if modifier.type == "BOOLEAN":
            whole = modifier.operand_type == "COLLECTION" and modifier.collection
            cutters = whole.all_objects if whole else [modifier.object]
            reasons |= {each.name: "a boolean's operand" for each in cutters if each}
    return reasons


def _rendered(collection: Any) -> Iterator[Any]:
    if not collection.hide_render:
        yield from (each for each in collection.objects if not each.hide_render)
        for child in collection.children:
            yield from _rendered(child)


def _guides(objects: list[Any]) -> set[Any]:
    """Paths, profiles and the sources of copies, which need no surface of their own."""
    holders = bpy.types.Scene, bpy.types.Collection
    users = bpy.data.user_map(subset=objects)
    used = {each for each in objects if not all(isinstance(user, holders) for user in users[each])}
    return used | {each for each in objects if each.is_instancer or _is_pattern(each)}


def _is_pattern(thing: Any) -> bool:
    """Whether it is only instanced on its parent's vertices or faces, and not itself rendered."""
    return bool(thing.parent) and thing.parent.instance_type in ("VERTS", "FACES")


def _is_startup_cube(piece: Piece) -> bool:
    """A cube that a program adds has its vertices in another order."""
    return all(map(np.array_equal, piece, STARTUP_CUBE))  # type: ignore[arg-type]


def _some(names: Iterable[str]) -> str:
    listed = list(names)
    more = f" and {len(listed) - _MOST_NAMED} more" if len(listed) > _MOST_NAMED else ""
    return ", ".join(listed[:_MOST_NAMED]) + more


(STARTUP_CUBE,) = _visible_pieces(set())
