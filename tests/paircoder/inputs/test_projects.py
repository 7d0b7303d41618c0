"""What a program gets to see of a folder or a zip."""

import io
import os
import zipfile

import pytest

from paircoder import File, InputError, Limits, MemoryStore, Task
from paircoder.inputs.projects import files_for_runs, scripts
from paircoder.inputs.projects.folders import Folder
from paircoder.inputs.projects.hiding import Hidden
from paircoder.inputs.projects.uploads import Upload
from paircoder.inputs.task import prepare
from tests.projects import CHART, PAPER, TABLE, made

LIMITS = Limits()
SEEN = {"data/harvest.csv", "data/unused.csv", "fig/harvest.png", "shades.py", "paper.mplstyle"}
PEM = "-----BEGIN OPENSSH " + "PRIVATE KEY-----"


def brief_of(code, project, limits=LIMITS):
    task = Task(code=code, project=project, toolchain="python")
    return prepare(task, MemoryStore(), limits, "python")[0]


def opened(script, limits=LIMITS):
    """As `paircoder open` finds its project."""
    return brief_of(script, Folder.around(script, script.read_text()), limits)


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def test_a_script_belongs_to_its_repository_and_nothing_is_stored_before_it_runs(tmp_path):
    brief = opened(made(tmp_path / "paper", PAPER) / "fig/plot.py")
    project = brief.project
    assert (project.name, project.script, project.workdir) == ("paper", "fig/plot.py", "fig")
    assert (set(project.visible), project.files) == (SEEN, {})
    assert brief.title == brief.origin.name == "fig/plot.py"
    assert project.listing(2) == ["harvest.png", "../paper.mplstyle"]


@pytest.mark.parametrize(
    ("name", "content", "why"),
    [
        *((name, "", Hidden.DOTTED) for name in (".env", "deep/.netrc")),
        *((name, "", Hidden.KEY) for name in ("id_ed25519", "site.PEM", "prod.env", "token.json")),
        *((name, "", Hidden.KEY) for name in ("aws_credentials.csv", "secrets.py", "api-key.txt")),
        ("secrets.yml.bak", "", Hidden.KEY),
        ("deploy", PEM, Hidden.KEY),
        ("config.py", "KEY = 'sk-" + "Ab12" * 10 + "'", Hidden.KEY),
        ("notes.txt", "id: AKIA" + "AB34" * 4, Hidden.KEY),
        *((name, "", None) for name in ("tokens.csv", "keys.py", "secretion.csv", "env.py")),
        ("r é\u00a0sumé.csv", "", None),
        ("report.html", '<p class="sk-toggleable__label-arrow-and-a-good-deal-more">', None),
        ("protein.txt", "AKIAGLVEKMTSAKIAGLVE", None),
    ],
)
def test_keys_are_hidden_in_a_folder_and_in_a_zip_but_ordinary_files_are_not(
    tmp_path, name, content, why
):
    files = {name: content, "plot.py": "x = 1"}
    survey = Folder(made(tmp_path / "p", files)).survey("plot.py", "", LIMITS)
    upload = Upload.of_zip("p.zip", zipped(files), LIMITS)
    assert survey.hidden.get(name) is upload.hidden.get(name) is why
    assert (name in survey.sizes) == (name in upload.files) == (why is None)


def test_links_are_followed_only_to_what_is_visible_anyway(tmp_path):
    folder = made(tmp_path / "p", PAPER | {"venv/pyvenv.cfg": "", "venv/bin/tool": ""})
    outside = made(tmp_path / "other", {"diary.txt": "private"})
    links = {"out": outside, "out.txt": outside / "diary.txt", "env.txt": ".env", "git": ".git"}
    links |= {"same.csv": "data/harvest.csv", "tables": "data", "data/up": "..", "knot": "knot"}
    for name, target in links.items():
        (folder / name).symlink_to(target)
    os.mkfifo(folder / "pipe")
    script = made(folder, {"fig/plot.py": "open('../out.txt')"}) / "fig/plot.py"
    brief = brief_of(script, folder)
    linked = {"same.csv", "tables/harvest.csv", "tables/unused.csv"}
    assert set(brief.project.visible) == SEEN | linked
    assert brief.notes == (f"The program cannot see out.txt, which {Hidden.LINK}.",)


def test_a_file_that_has_become_a_link_or_a_key_since_is_not_read(tmp_path):
    folder = made(tmp_path / "p", PAPER)
    project = brief_of(folder / "fig/plot.py", folder).project
    made(folder, {"shades.py": PEM})
    (folder / "data/harvest.csv").unlink()
    (folder / "data/harvest.csv").symlink_to(made(tmp_path, {"diary": "private"}) / "diary")
    files = files_for_runs(project, MemoryStore(), LIMITS)
    copy = files.copy()
    assert copy.files["paper.mplstyle"]
    for name, why in {"shades.py": Hidden.KEY, "data/harvest.csv": Hidden.LINK}.items():
        assert copy.files[name] is None
        with pytest.raises(InputError, match=why):
            files.note(copy, [name], LIMITS)


def test_in_the_home_folder_only_what_the_script_names_is_visible(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(home := tmp_path / "ada"))
    script = 'import helper\ndata = open("a.csv"), glob("run_*.txt"), f"{data}.png", "tables/b.csv"'
    wanted = {"a.csv": "", "run_1.txt": "", "tables/b.csv": "", "c.csv": ""}
    wanted["helper.py"] = "open('c.csv')"
    others = dict.fromkeys(["taxes.csv", "me.png", "data/x.csv", "Documents/cv.pdf"], "")
    made(home, {"plot.py": script, ".git/config": ""} | wanted | others)
    for brief in (opened(home / "plot.py"), brief_of(home / "plot.py", home)):
        assert set(brief.project.visible) == set(wanted)
    inner = made(home, {"work/plot.py": "x = 1"}) / "work/plot.py"
    assert opened(inner).project.name == "work"  # and not the repository of dotfiles


def test_outside_a_repository_a_script_sees_only_what_it_names_above_its_folder(tmp_path):
    files = {name: it for name, it in PAPER.items() if not name.startswith(".")}
    folder = made(tmp_path / "code", files | {"another-project/notes.txt": ""})
    assert set(opened(folder / "fig/plot.py").project.visible) == SEEN


def test_a_folder_with_too_many_files_is_left_out_whole_and_the_user_is_told(tmp_path):
    folder = made(tmp_path / "p", PAPER | {f"runs/{number}.txt": "" for number in range(30)})
    brief = opened(folder / "fig/plot.py", Limits(project_files=25))
    assert set(brief.project.visible) == SEEN
    assert brief.notes == (f"The program cannot see runs/, which {Hidden.CROWDED}.",)


def test_a_script_whose_paths_start_at_the_top_is_run_from_there(tmp_path):
    folder = made(tmp_path / "p", PAPER | {"fig/other.py": "open('data/harvest.csv')"})
    assert opened(folder / "fig/other.py").project.workdir == ""
    made(folder, {"fig/other.py": "open('data/harvest.csv')\nprint('<img src=\"../a.png\">')"})
    assert opened(folder / "fig/other.py").project.workdir == ""
    made(folder, {"fig/other.py": "os.chdir('..')\nopen('data/harvest.csv')"})
    assert opened(folder / "fig/other.py").project.workdir == "fig"


def test_a_script_in_a_hidden_folder_of_a_repository_keeps_its_own_neighbours(tmp_path):
    folder = made(tmp_path / "p", PAPER | {".ci/plot.py": "x = 1", ".ci/times.csv": ""})
    assert opened(folder / ".ci/plot.py").project.visible == ["times.csv"]


def test_a_program_from_elsewhere_lies_at_the_top_and_a_wrong_project_is_refused(tmp_path):
    folder, script = made(tmp_path / "p", PAPER), made(tmp_path, {"x.py": "x = 1"}) / "x.py"
    assert brief_of(script, folder).project.script == "program.py"
    with pytest.raises(InputError, match="nowhere is not a folder or a zip"):
        brief_of(script, tmp_path / "nowhere")


def test_a_zip_loses_its_top_folder_and_every_path_that_is_not_plain():
    bad = ["../up.py", "/etc/x", "paper/../../y", "C:\\z.txt", "__MACOSX/paper/._fig"]
    files = {f"paper/{name}": it for name, it in PAPER.items()} | dict.fromkeys(bad, "x")
    link = zipfile.ZipInfo("paper/link")
    link.external_attr = 0o120777 << 16
    files |= {link: "/etc/passwd", "paper\\out\\": "", "paper/env/pyvenv.cfg": ""}
    brief = brief_of(File("plot.py", CHART.encode()), File("any.zip", zipped(files)))
    project = brief.project
    assert (project.name, project.script, project.folder) == ("paper", "fig/plot.py", None)
    assert (set(project.sizes), set(project.files)) == (SEEN | {"out/"}, SEEN)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (zipped({"zeros": bytes(2_000_000)}), "unpacked, is 2.0 MB, over the limit of 1 MB"),
        (zipped(dict.fromkeys(map(str, range(11)), "")), "11 files, over the limit of 10"),
        (zipped({"a.py": "x"}, zipfile.ZIP_BZIP2), "packed in a way"),
        (zipped(PAPER)[:-30], "damaged"),
    ],
    ids=["bomb", "many", "bzip2", "cut"],
)
def test_a_bad_zip_is_refused(content, message):
    with pytest.raises(InputError, match=message):
        Upload.of_zip("p.zip", content, Limits(project_mb=1, project_files=10))


def test_loose_files_are_put_where_the_script_looks_for_them():
    loose = {"plot.py": CHART, "harvest.csv": TABLE, "shades.py": "", "paper.mplstyle": ""}
    brief = brief_of(File("plot.py", CHART.encode()), File("files.zip", zipped(loose)))
    assert set(brief.project.listing()) == {"../data/harvest.csv", "../paper.mplstyle", "shades.py"}
    assert brief.origin.name == "plot.py"


def test_scripts_that_draw_are_offered_first():
    files = {"a.svg": "<svg/>", "lib.py": "def save(f):\n    f.savefig('x')\n", "z.py": CHART}
    found = scripts.ranked(dict.fromkeys([*files, "t.csv"], 1), lambda name: files[name].encode())
    assert found == ["z.py", "lib.py", "a.svg"]
