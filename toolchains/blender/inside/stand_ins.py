"""Scripts end by rendering, saving or quitting. Here that succeeds at once, and does nothing."""

import os
import sys
from typing import Any

import bpy  # type: ignore[import-not-found]

_SKIPPED = {
    "render": ("render", "opengl"),
    "wm": (
        *("save_mainfile", "save_as_mainfile", "save_userpref", "redraw_timer"),
        *("obj_export", "stl_export", "ply_export", "usd_export", "alembic_export"),
        "collada_export",
    ),
    "export_scene": ("gltf", "fbx", "obj", "x3d"),
    "export_mesh": ("stl", "ply"),
    "view3d": ("view_all", "view_selected", "view_camera", "camera_to_view_selected"),
}
_make_folder = os.mkdir


def install() -> None:
    for group, names in _SKIPPED.items():
        operators = getattr(bpy.ops, group)
        setattr(bpy.ops, group, operators)  # or each look-up would make the group anew
        for name in names:
            setattr(operators, name, _skip)
    bpy.ops.wm.quit_blender = sys.exit
    bpy.ops.wm.read_factory_settings = _reset_scene
    os.mkdir = _make_folder_if_allowed


def _skip(*_: object, **__: object) -> set[str]:
    return {"FINISHED"}


def _reset_scene(use_empty: bool = False, **_: object) -> Any:
    """The real operator also reloads every add-on, which takes ten times as long."""
    return bpy.ops.wm.read_homefile(use_empty=use_empty, use_factory_startup=True)


def _make_folder_if_allowed(path: Any, *args: Any, **kwargs: Any) -> None:
    """A folder for renders may lie outside the sandbox. It is never needed, so failing is fine."""
    try:
        _make_folder(path, *args, **kwargs)
    except FileExistsError:
        raise
    except OSError:
        pass
