"""Fonts that come and go. Each run is a new process, because the list is read at start-up."""

import os
import subprocess
import sys
from pathlib import Path

import matplotlib
from fontTools.ttLib import TTFont

HOST = """
from tests.toolchains.helpers import picture, run, said, share
chart = "import matplotlib.pyplot as plt; plt.figtext(0, 0, 'Hi', family='Own Sans', size=200)"
svg = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 99 99">'
    '<text y="80" font-size="80" font-family="Own Sans">Hi</text></svg>'
)
for result in (run("matplotlib", chart), run("svg", svg), run("svg", svg, format="pdf")):
    print("not installed" in said(result), share(picture(result), (0, 0, 0)) > 0.02)
"""


def test_users_own_font_is_used_until_it_is_removed(tmp_path):
    font = TTFont(Path(matplotlib.get_data_path(), "fonts/ttf/DejaVuSans-Bold.ttf"))
    for record in font["name"].names:
        if record.nameID in (1, 4, 6, 16):
            record.string = "OwnSans" if record.nameID == 6 else "Own Sans"
    file = tmp_path / ".local/share/fonts/own.ttf"
    file.parent.mkdir(parents=True)
    font.save(file)

    def warned_and_drawn():
        environment = {"PATH": os.environ["PATH"], "HOME": str(tmp_path)}
        checkout = Path(__file__).parents[2]
        command = [sys.executable, "-c", HOST]
        return subprocess.check_output(command, env=environment, cwd=checkout, text=True)

    assert warned_and_drawn() == "False True\n" * 3
    file.unlink()
    assert warned_and_drawn() == "True True\n" * 3
