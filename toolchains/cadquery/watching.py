"""Inside a worker: notes what a program assigns, shows and exports."""

import functools
import inspect
import os
import sys
import types
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unittest.mock import MagicMock

import cadquery as cq

_VIEWERS = (
    *("cadquery.vis", "cadquery.fig", "ocp_vscode", "cq_editor", "cq_server", "cq_server.ui"),
    *("jupyter_cadquery", "jupyter_cadquery.viewer", "jupyter_cadquery.viewer.client"),
)
_VIEWER_SETTINGS = ("set_port", "set_defaults", "reset_show", "show_clear", "show_all", "Camera")
_EXPORTERS = {
    cq.exporters: ("export",),
    cq.Workplane: ("export",),
    cq.Shape: ("export", "exportStl", "exportStep", "exportBrep"),
    cq.Assembly: ("export", "save"),
}
_DRAWINGS = (".svg", ".dxf")


class OrderedGlobals(dict[str, Any]):
    """A program's globals, in the order in which they were last assigned."""

    def __setitem__(self, name: str, value: Any) -> None:
        self.pop(name, None)
        super().__setitem__(name, value)


@dataclass(frozen=True)
class Shown:
    model: object
    name: object = None
    colour: object = None


class Watcher:
    """Replaces the viewers, and keeps exports inside the program's folder."""

    def __init__(self) -> None:
        self.shown: list[Shown] = []
        self.exported: list[object] = []
        viewing = {"show_object": self._add, "show": self._replace}
        self.variables = OrderedGlobals(viewing, debug=_ignore, log=print, display=self._replace)
        for name in _VIEWERS:
            _stand_in(name, {**viewing, "style": _unstyled, "ui": _ignore})
        for owner, names in _EXPORTERS.items():
            for name in names:
                setattr(owner, name, self._noting(getattr(owner, name)))

    def _add(self, obj: object, name: object = None, options: Any = None, **more: Any) -> None:
        self.shown = [each for each in self.shown if each.model is not obj]
        self.shown.append(Shown(obj, name, {**(options or {}), **more}.get("color")))

    def _replace(self, *models: object, **_: object) -> None:
        self.shown = [Shown(model) for model in models]

    def _noting(self, export: Callable[..., object]) -> Callable[..., object]:
        @functools.wraps(export)
        def noted(*args: Any, **kwargs: Any) -> object:
            call = inspect.signature(export).bind(*args, **kwargs)
            (_, model), (keyword, path), *_ = call.arguments.items()
            if isinstance(path, str | os.PathLike):
                call.arguments[keyword] = _in_own_folder(Path(path))
            answer = export(*call.args, **call.kwargs)
            if not str(path).lower().endswith(_DRAWINGS):
                self.exported.append(model)
            return answer

        return noted


def _in_own_folder(path: Path) -> str:
    is_there = path.resolve().is_relative_to(Path.cwd()) and path.parent.is_dir()
    return str(path) if is_there else path.name


def _stand_in(name: str, members: dict[str, object]) -> None:
    module = sys.modules[name] = types.ModuleType(name)
    vars(module).update(members, __all__=[*members, *_VIEWER_SETTINGS], __getattr__=_setting)
    package, _, leaf = name.rpartition(".")
    if package:
        setattr(sys.modules[package], leaf, module)


def _setting(name: str) -> object:
    if name.startswith("__"):
        raise AttributeError(name)
    return MagicMock()


def _unstyled(model: object, *_: object, **__: object) -> object:
    return model


def _ignore(*_: object, **__: object) -> None:
    pass
