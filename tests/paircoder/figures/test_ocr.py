import os
import subprocess
import sys


def test_the_recogniser_starts_no_telemetry(tmp_path):
    """ONNX Runtime's telemetry would leave its session in a temporary file, and an id at home."""
    environment = {"PATH": os.environ["PATH"], "TMPDIR": str(tmp_path), "HOME": str(tmp_path)}
    load = "from paircoder.figures.bitmap import ocr; ocr.load()"
    subprocess.run([sys.executable, "-c", load], env=environment, check=True)
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == []
