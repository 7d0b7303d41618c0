"""A row of P3D-Bench's manifests, and the key that its files make."""

import base64
import zlib
from pathlib import Path

from pydantic import ValidationError

from paircoder.benchmarks.metrics.p3d.key import P3dKey, QaItem, Track
from paircoder.benchmarks.reading import Row, beside
from paircoder.inputs.files import text_of
from paircoder.prompting import templates_in
from toolchains import InputError
from toolchains.limits import MB

LARGEST_TARGET_MB = 100  # two million triangles
_LARGEST_STEP_MB = 3  # packed, it is within the limit for a program
_templates = templates_in(__package__)


class _Input(Row):
    text: str
    image_paths: list[str]


class _TargetFiles(Row):
    mesh_path: str
    code_path: str | None = None
    step_path: str | None = None
    qa_bank_path: str | None = None
    part_paths: tuple[str, ...] = ()


class P3dCase(Row):
    id: str
    task: Track
    split: str
    input: _Input
    target: _TargetFiles


class _Variant(QaItem):
    """The full split asks each question for every kind of text and format."""

    text_mode: str = "parametric"
    format: str | None = None

    def suits(self, toolchain: str) -> bool:
        slug = "json" if toolchain == "cad-json" else toolchain
        return self.text_mode == "parametric" and self.format in (None, slug)


class _QuestionBank(Row):
    questions: list[_Variant]


def key_of(case: P3dCase, root: Path, toolchain: str) -> P3dKey:
    names = (case.target.mesh_path, *case.target.part_paths)
    if _megabytes(root, *names) > LARGEST_TARGET_MB:
        return P3dKey(track=case.task, too_large=True)
    mesh, *parts = (beside(root, name).content for name in names)
    bank = case.target.qa_bank_path
    return P3dKey(
        solution=_solution(case.target, root, toolchain),
        track=case.task,
        mesh=mesh,
        parts=tuple(parts),
        questions=_questions(root, bank, toolchain) if bank else (),
    )


def _solution(target: _TargetFiles, root: Path, toolchain: str) -> str | None:
    if toolchain == "cad-json" and target.code_path:
        return text_of(beside(root, target.code_path))
    step = target.step_path
    if toolchain == "cadquery" and step and _megabytes(root, step) <= _LARGEST_STEP_MB:
        packed = base64.b64encode(zlib.compress(beside(root, step).content)).decode()
        return _templates.get_template("stand_in.jinja").render(packed=packed)
    return None


def _questions(root: Path, name: str, toolchain: str) -> tuple[QaItem, ...]:
    try:
        bank = _QuestionBank.model_validate_json(text_of(beside(root, name)))
    except ValidationError as invalid:
        fault = invalid.errors()[0]["msg"]
        raise InputError(f"{root / name} is not a bank of questions. {fault}.") from None
    return tuple(QaItem(**each.model_dump()) for each in bank.questions if each.suits(toolchain))


def _megabytes(root: Path, *names: str) -> float:
    return sum((root / name).stat().st_size for name in names if (root / name).is_file()) / MB
