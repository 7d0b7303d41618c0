"""P3D-Bench: its files, its tracks and its judge."""

import json
from dataclasses import replace

import pytest
import trimesh

import toolchains
from paircoder.benchmarks.grades import Grading
from paircoder.benchmarks.metrics.p3d import cases
from tests.paircoder.benchmarks.contract import SECRET, Contract, write_rows
from tests.paircoder.benchmarks.test_gencad import picture
from toolchains import InputError, Options, SetupError

pytestmark = pytest.mark.extra

SLAB, POST = trimesh.creation.box((4, 2, 1)), trimesh.creation.box((1, 1, 2))
POST.apply_translation((1, 0, 1.5))
ASSEMBLY = """import cadquery as cq
result = [cq.Workplane().box(4, 2, 1), cq.Workplane().box(1, 1, 2).translate((1, 0, 1.5))]"""


def question(split, answer, **variant):
    text = {"question": f"{SECRET}?", "options": ["One", "Two", "Three"], "evidence": "Withheld"}
    return {"split": split, "answer": answer, **text, **variant}


def write_case(folder, track, *parts, split="demo", **files):
    """`files` are the target's other paths, with their contents."""
    (folder / split / track).mkdir(parents=True)

    def saved(name, content):
        (folder / split / track / name).write_bytes(content)
        return f"{track}/{name}"

    stls = [each.export(file_type="stl") for each in (trimesh.util.concatenate(parts), *parts)]
    mesh, *pieces = (saved(f"{number}.stl", each) for number, each in enumerate(stls))
    pictures = [] if track == "text-to-3d" else [saved(f"{SECRET}.png", picture())]
    row = {
        "id": f"{SECRET}_{track}_{split}",
        "task": track,
        "split": split,
        "input": {"text": "A slab of 4 by 2 by 1.", "image_paths": pictures},
        "target": {"mesh_path": mesh, "part_paths": pieces if track == "assembly-3d" else []}
        | {name: saved(name, content) for name, content in files.items()},
    }
    return write_rows(folder / "manifests" / f"{track.replace('-', '_')}_{split}.jsonl", row)


def judge_saying(reply, asked):
    return Grading(judge=lambda prompt, pictures: asked.append((prompt, pictures)) or reply)


class TestP3d(Contract):
    name = "p3d"
    toolchain = "openscad"
    right = "cube([1, 4, 2]);"
    wrong = "cube([8, 4, 2]);"

    def write(self, folder):
        bank = [
            question("semantic", "A"),
            question("param", "B", text_mode="parametric", format="openscad"),
            question("param", "C"),
            question("param", "A", format="json"),
            question("semantic", "A", text_mode="descriptive"),
        ]
        files = {"qa_bank_path": json.dumps({"questions": bank}).encode(), "code_path": b"{}"}
        return write_case(folder, "text-to-3d", SLAB, **files)

    @pytest.fixture
    def tracks(self, tmp_path):
        write_case(tmp_path, "image-to-3d", SLAB)
        write_case(tmp_path, "assembly-3d", SLAB, POST)
        self.write(tmp_path)
        return tmp_path

    def test_each_track_has_its_formats(self, benchmark, tracks):
        def formats(toolchain):
            return {
                each.group: each.statement.toolchain for each in benchmark.read(tracks, toolchain)
            }

        assert list(formats(None).values()) == ["cadquery", "cadquery", "cad-json"]
        assert list(formats("openscad")) == ["assembly-3d", "image-to-3d", "text-to-3d"]
        assert formats("threejs") == {"image-to-3d": "threejs"}
        with pytest.raises(InputError, match="threejs, which is for image-to-3d"):
            list(benchmark.read(tracks / "manifests" / "text_to_3d_demo.jsonl", "threejs"))

    def test_agents_get_the_picture_and_the_inspector_a_portrait(self, benchmark, tracks):
        *pictured, text = benchmark.read(tracks, None)
        for each in pictured:
            assert each.statement.target.content == picture()
            assert SECRET not in each.statement.model_dump_json()
            assert benchmark.portrait(each, Grading()) is None
        assert (text.statement.target, text.key.solution) == (None, "{}")
        assert benchmark.portrait(text, Grading()).startswith(b"\x89PNG")

    def test_the_full_split_replaces_the_demo(self, benchmark, tracks):
        write_case(tracks, "image-to-3d", SLAB, split="full")
        assert [each.id for each in benchmark.read(tracks, None)] == [f"{SECRET}_image-to-3d_full"]

    def test_the_hub_has_only_validity_and_topology(self, benchmark, tmp_path):
        write_rows(tmp_path / "assembly_3d" / "annotations.jsonl", {"uid": "other"})
        write_rows(
            tmp_path / "text_to_3d" / "annotations.jsonl", {"uid": "1", "text_param": "Cube"}
        )
        (problem,) = benchmark.read(tmp_path, "openscad")
        asked = []
        for program, score in ((self.wrong, 1), ("", 0)):
            assert benchmark.grade(program, problem, judge_saying("", asked)).metrics == {
                **dict.fromkeys(("valid", "topology", "closed"), score),
                **dict.fromkeys(("inverted", "non_manifold"), 1 - score),
            }
        assert not asked

    def test_a_step_file_stands_in_and_parts_count(self, benchmark, tmp_path):
        step = (
            toolchains.get("cadquery").run(ASSEMBLY, {}, Options(format="step")).artifacts["step"]
        )
        data = write_case(tmp_path, "assembly-3d", SLAB, POST, step_path=step)
        (problem,) = benchmark.read(data, None)
        apart, fused = (
            benchmark.grade(each, problem, Grading())
            for each in (problem.key.solution, f"{ASSEMBLY}\nresult = result[0] + result[1]")
        )
        assert apart.quality == apart.metrics["part_f1"] == 1
        assert fused.metrics["f@0.05"] > 0.99
        assert fused.metrics["part_f1"] <= 2 / 3
        assert not fused.good

    def test_only_a_judge_brings_the_headline(self, benchmark, problem):
        assert (
            not {"judge", "score"} & benchmark.grade(self.right, problem, Grading()).metrics.keys()
        )
        asked = []
        grading = judge_saying("Q1: A\n**Q2**: (B)\nQ3: A", asked)
        got = benchmark.grade(self.right, problem, grading).metrics
        assert (got["qa_semantic"], got["qa_param"], got["judge"]) == (1, 0.5, 0.75)
        assert got["score"] == pytest.approx(100 * (got["geometry"] + 1 + 0.75) / 3)
        ((prompt, pictures),) = asked
        assert f"Q3. {SECRET}?\n  (A) One\n  (B) Two" in prompt
        assert "Q4" not in prompt
        assert "Withheld" not in prompt
        assert len(pictures) == 1
        assert benchmark.grade("", problem, grading).metrics["score"] == 0

    @pytest.mark.parametrize(
        ("reply", "expected"),
        [
            ("Shape: 10\nIdentity: 7\nFinish: 4", (9 + 6 + 3) / 27),
            ('{"shape": 1, "identity": 3, "finish": 10}', (0 + 2 + 2) / 27),
            ("shape: 11\nidentity: 7\nfinish: 4", None),
        ],
    )
    def test_a_judge_rates_a_model_beside_its_target(self, benchmark, tmp_path, reply, expected):
        (problem,) = benchmark.read(write_case(tmp_path, "image-to-3d", SLAB), "openscad")
        asked = []
        grade = benchmark.grade(self.wrong, problem, judge_saying(reply, asked))
        assert grade.good  # size does not count here
        assert len(set(asked[0][1])) == 2
        assert grade.metrics.get("judge") == pytest.approx(expected)
        assert ("score" in grade.metrics) == ("no verdict" not in grade.detail) == bool(expected)

    def test_a_model_that_cannot_be_measured_is_a_failure(self, benchmark, problem):
        grade = benchmark.grade("cube([1e7, 0.01, 0.01]);", problem, Grading())
        assert not grade.passed
        assert "so thin" in grade.detail

    def test_an_unusable_target_is_no_fault_of_the_model(
        self, benchmark, problem, tracks, monkeypatch
    ):
        damaged = replace(problem, key=problem.key.model_copy(update={"mesh": b"an LFS pointer"}))
        with pytest.raises(SetupError, match="mesh cannot be used"):
            benchmark.grade(self.right, damaged, Grading())
        monkeypatch.setattr(cases, "LARGEST_TARGET_MB", 1e-4)
        with pytest.raises(SetupError, match="meshes are over"):
            benchmark.check_set_up(next(benchmark.read(tracks, None)))

    def test_a_damaged_bank_is_named(self, benchmark, tmp_path):
        data = write_case(tmp_path, "text-to-3d", SLAB, qa_bank_path=b'{"questions": [{}]}')
        with pytest.raises(InputError, match="qa_bank_path is not a bank of questions"):
            list(benchmark.read(data, None))
