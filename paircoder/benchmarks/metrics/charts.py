"""The three benchmarks of matplotlib charts are graded alike."""

from pathlib import Path

from paircoder.benchmarks.grades import RUN_RATE
from paircoder.benchmarks.metrics.figures import SCORE, Figures
from paircoder.benchmarks.metrics.pictures import CLIP, SSIM
from paircoder.verify.verifier import Verifier
from toolchains import Options

_TIGHT_BOX = Path(__file__).with_name("tight_box.py")


class Charts(Figures):
    made = RUN_RATE
    metrics = (RUN_RATE, SCORE, SSIM, CLIP)
    side = 256
    seconds = 60
    differences: tuple[str, ...] = (
        "The Navigator gets PairCoder's score and findings, where the paper gives it SSIM.",
        "The task's text is not cut short.",
        "A figure that the program has closed is still measured.",
        "A chart has run if it is neither blank nor pasted in. The paper asks for 1000 bytes.",
    )

    def as_measured(self, render: bytes, program: str, verifier: Verifier) -> bytes | None:
        """SSIM depends on margins and sharpness, so the chart is redrawn as the paper draws it."""
        inputs = {name: verifier.blobs.get(blob) for name, blob in verifier.brief.inputs.items()}
        inputs["chart.py"] = program.encode(errors="replace")
        options = Options(limits=verifier.limits, cancel=verifier.cancel, dpi=80)
        return verifier.toolchain.run(_TIGHT_BOX.read_text(), inputs, options).artifacts.get("png")
