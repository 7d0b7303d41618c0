import os

from ui.page.uploads import sweep


def test_a_sweep_leaves_only_what_another_server_may_still_need(tmp_path):
    folder = tmp_path / "uploads"
    for name, content in {"new/a.png": "a", "old/b.png": "b"}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content)
    os.utime(folder / "old/b.png", (0, 0))
    sweep(folder)
    assert sorted(folder.rglob("*")) == [folder / "new", folder / "new/a.png"]
