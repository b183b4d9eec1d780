import json
import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from workbench.cli import main

# Runs the command, and says on its last line which heavy libraries it loaded. Any use of the network stops it.
WATCHED = """
import os, sys
sys.addaudithook(lambda event, _: event in ("socket.connect", "socket.getaddrinfo") and os._exit(9))
from workbench.cli import main
status = main(sys.argv[1:])
print([name for name in ("matplotlib", "scipy", "sklearn", "PySide6") if name in sys.modules])
sys.exit(status)
"""


def watched(*arguments):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("YDATA")}
    done = subprocess.run([sys.executable, "-c", WATCHED, "profile", *arguments], capture_output=True, env=environment)
    assert done.returncode == 0, done.stderr
    return done.stdout.decode().splitlines()


def test_json(shared):
    printed, loaded = watched(shared / "course/mpg.csv", "--json")
    profile = json.loads(printed, parse_constant=pytest.fail)
    horsepower = next(column for column in profile["columns"] if column["name"] == "horsepower")
    assert (profile["rows"], loaded) == (398, "[]")
    assert [horsepower[key] for key in ("kind", "missing", "distinct")] == ["number", 6, 93]
    assert horsepower["mean"] == pytest.approx(104.469, abs=1e-3)
    assert ("missing", ["horsepower"]) in [(note["kind"], note["columns"]) for note in profile["warnings"]]
    assert profile["associations"][0]["columns"] == ["cylinders", "displacement"]


def test_a_readable_table_and_bad_input(tmp_path, capsys):
    (tmp_path / "t.csv").write_text("이름,값\n가,1\n나,inf\n가,3\n", "utf-8")
    assert main(["profile", str(tmp_path / "t.csv")]) == 0
    printed = capsys.readouterr()
    assert printed.out.splitlines()[-1].split()[:5] == ["값", "number", "0", "3", "2"]
    assert "warning: “값” holds 1 infinity" in printed.err
    assert main(["profile", str(tmp_path / "t.csv"), "--full", "--report", str(tmp_path / "r.pdf")]) == 2
    assert "web page" in capsys.readouterr().err
    assert not (tmp_path / "r.pdf").exists()


def test_the_full_report(tmp_path):
    frame = pd.DataFrame(
        {
            "<script>a_$_b_$</script>": [1e15, np.inf, *np.linspace(0, 1, 28)],
            "구분": ["서울", '"><img src=x>', None] * 10,
            "same": "<i>R&D</i>",
            "blank": None,
            "until": ["9999-12-31", "2020-01-01", None] * 10,
        }
    )
    frame.to_csv(tmp_path / "t.csv", index=False)
    watched(tmp_path / "t.csv", "--full", "--report", tmp_path / "full.html")
    page = (tmp_path / "full.html").read_text("utf-8")
    for text in ("<script>a_$", "<img src=x", "<i>R&", "\U0010ff3c"):
        assert text not in page
    for text in (
        "&lt;script&gt;a_$_b_$",
        "&lt;i&gt;R&amp;D",
        "서울",
        "NanumGothic",
        "data:font/woff",
        "Content-Security-Policy",
    ):
        assert text in page
