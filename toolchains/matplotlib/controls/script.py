"""What the text of a script says about matplotlib and pandas."""

import ast
from functools import cached_property

from toolchains.editing.python.nodes import keyword
from toolchains.editing.python.source import PythonSource
from toolchains.syntax import called

_PYPLOT = ("matplotlib.pyplot", "pyplot", "pylab")


class Script(PythonSource):
    @cached_property
    def pyplot(self) -> str | None:
        """The name under which it is imported."""
        imports = (each for each in reversed(self.parents) if isinstance(each, ast.alias))
        return next((each.asname or each.name for each in imports if each.name in _PYPLOT), None)

    def is_seaborn(self, call: ast.Call) -> bool:
        """Whether it calls one of seaborn's own functions."""
        root = call.func.value if isinstance(call.func, ast.Attribute) else call.func
        return isinstance(root, ast.Name) and root.id in self._seaborn

    @cached_property
    def _seaborn(self) -> set[str]:
        """The names that it and its functions are imported under."""
        imports = (each for each in self.parents if isinstance(each, ast.alias))
        return {
            each.asname or each.name
            for each in imports
            if "seaborn" in (each.name, getattr(self.parents[each], "module", None))
        }

    def rc_param(self, *names: str) -> ast.expr | None:
        """The last value that the script gives the first of these `rcParams` that it sets."""
        found = None
        for node in (each for name in names[::-1] for each in self.strings(name)):
            match holder := self.parents[node]:
                case ast.Dict(keys, values) if node in keys:
                    found = values[keys.index(node)]
                case ast.Subscript(ctx=ast.Store()):
                    found = getattr(self.parents[holder], "value", None)
        return found

    def strings(self, value: str | None) -> list[ast.Constant]:
        return [e for e in self.parents if isinstance(e, ast.Constant) and e.value == value]

    def is_key(self, name: ast.Name) -> bool:
        """Whether its value may look something up, so that rewording it would break the script.

        Every variable of that name counts: two loops over one list are two variables.
        """
        for read in self.names.reads_named[name.id]:
            match self.parents[read]:
                case ast.Subscript(_, index) if index is read:
                    return True
                case ast.Compare() | ast.Call(ast.Attribute(_, "get" | "index" | "get_group")):
                    return True
                case ast.keyword("x" | "y" | "by" | "column" | "columns" | "usecols" | "order"):
                    return True
        return False


def pandas_kind(call: ast.Call) -> str | None:
    """The kind of plot, if this is `frame.plot(…)` or the like."""
    match call.func:
        case ast.Attribute(ast.Attribute(_, "plot"), kind):
            return kind
        case ast.Attribute(_, "plot" | "hist" as kind):
            named = keyword(call, "kind", "ax") or (kind == "plot" and keyword(call, "x", "y"))
            columns = all(isinstance(getattr(each, "value", 0), str) for each in call.args)
            if named or (columns and not keyword(call, "data", "x")):
                return str(getattr(keyword(call, "kind"), "value", kind.replace("plot", "line")))
    return None


def plot_kind(call: ast.Call) -> str:
    return pandas_kind(call) or called(call)
