"""Benchmarks. Each is a class in `adapters`, imported on demand."""

import functools
import pkgutil
from typing import Any

from paircoder.benchmarks.base import Benchmark
from toolchains import InputError

_ADAPTERS = {
    "livecodebench": "livecodebench:LiveCodeBench",
    "bigcodebench": "bigcodebench:BigCodeBench",
    "ds1000": "ds1000:DS1000",
    "humaneval": "humaneval:HumanEval",
    "humaneval-x": "humaneval_x:HumanEvalX",
    "webapp1k": "webapp1k:WebApp1K",
    "verilogeval": "verilogeval:VerilogEval",
    "rtllm": "rtllm:Rtllm",
    "datikz": "datikz:DaTikZ",
    "plot2code": "plot2code:Plot2Code",
    "pandasplotbench": "pandasplotbench:PandasPlotBench",
    "chartmimic": "chartmimic:ChartMimic",
    "starvector": "starvector:StarVector",
    "gencad": "gencad:GenCad",
    "3dcodebench": "codebench3d:CodeBench3D",
    "p3d": "p3d:P3d",
    "io2code": "io2code:IO2Code",
    "folder": "folder:Folder",
}
NAMES = tuple(_ADAPTERS)


@functools.cache
def get(name: str) -> Benchmark[Any]:
    if name not in NAMES:
        raise InputError(f"There is no benchmark '{name}'. Choose from {', '.join(NAMES)}.")
    adapter: type[Benchmark[Any]] = pkgutil.resolve_name(f"{__name__}.adapters.{_ADAPTERS[name]}")
    return adapter()
