"""What a project's size adds to one run: `python benchmarks/project_size.py`.

It makes projects of 30 and of 4,900 tables of 10 kB, each with a 100 MB file, and reads one
table. Each time is the shortest of seven, taken in turns with the same script and no project.
"""

import tempfile
import time
from dataclasses import replace
from pathlib import Path

from paircoder import File, Limits, MemoryStore, Task
from paircoder.api import bench_for
from paircoder.verify.verifier import Verifier

_TRIES = 7


def seconds(verifier: Verifier) -> float:
    started = time.perf_counter()
    assert not replace(verifier).run("x = 1").errors  # a new verifier has loaded nothing
    return time.perf_counter() - started


def measure(folder: Path) -> None:
    task = Task(code=File("plot.py", b"open('0/0.csv').read()"), toolchain="python")
    alone = bench_for(task, Limits(), MemoryStore())
    started = time.process_time()
    inside = bench_for(replace(task, project=folder), Limits(), MemoryStore())
    opening = time.process_time() - started
    assert inside.brief.project
    project = inside.brief.project.having_read(inside.verify(inside.brief.code or "").read)
    inside = replace(inside, brief=inside.brief.model_copy(update={"project": project}))
    without, within = map(
        min, zip(*((seconds(alone), seconds(inside)) for _ in range(_TRIES)), strict=True)
    )
    print(
        f"{len(project.visible):,} files: {opening * 1000:.0f} ms to open, "
        f"{(within - without) * 1000:.0f} ms more for each run, {len(project.files)} stored"
    )


def main() -> None:
    for count in (30, 4900):
        with tempfile.TemporaryDirectory() as name:
            for number in range(count):
                (path := Path(name, str(number // 100), f"{number}.csv")).parent.mkdir(
                    exist_ok=True
                )
                path.write_text("a,b\n" + "1,2\n" * 2500)
            with Path(name, "large.bin").open("wb") as file:
                file.truncate(100_000_000)
            measure(Path(name))


if __name__ == "__main__":
    main()
