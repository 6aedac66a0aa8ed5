"""Past each limit the refusal names it, in a process that may use only 2 GB."""

import json
import sys

import pytest
from support import headless

CAPPED = """
import contextlib, io, json, resource, sys
resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))
from gdstudio.cli import main
for words in json.loads(open(sys.argv[1]).read()):
    with contextlib.redirect_stderr(io.StringIO()) as said:
        print(json.dumps([main(words), said.getvalue()]))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the cap is Linux's")
def test_each_limit_is_named(tmp_path):
    def table(name, columns):
        rows = [",".join(str((row * column) % 7 + row) for column in range(columns)) for row in range(4)]
        (tmp_path / name).write_text("\n".join(rows))
        return name

    for name in ("huge.csv", "huge.toml"):
        with (tmp_path / name).open("wb") as file:
            file.truncate(3 * 10**9)
    (tmp_path / "long.toml").write_text('[[scenes]]\nproblem = { formula = "x^2" }\n' * 201)
    cases = [
        ("1,000", ["run", "--formula", "x+" * 10**6 + "x"]),
        ("40", ["run", "--formula", "(" * 400 + "x" + ")" * 400]),
        ("2,000", ["run", "--method", f'rule:rule="d = {"g+" * 10**4}g"']),
        ("1,000,000", ["run", "--steps", "1e12"]),
        ("12", ["run", *["--method", "gd"] * 13]),
        ("625,000", ["run", "longley", "--steps", "1000000", *["--method", "gd"] * 12]),
        ("1,000,000", ["run", "--generate", "rows=10000000000"]),
        ("50", ["run", table("features.csv", 60), "--features", ",".join(map(str, range(1, 60)))]),
        ("1,000", ["run", table("columns.csv", 5_000)]),
        ("250 MB", ["run", "huge.csv"]),
        ("20 MB", ["run", "huge.toml"]),
        ("200", ["export", "long.toml", "-o", "a.pdf"]),
        ("8,192", ["export", "--size", "100000x100000", "-o", "a.png"]),
        ("4,096", ["export", "--size", "8000x8000", "-o", "a.mp4"]),
        ("600", ["export", "--seconds", "1e9", "-o", "a.mp4"]),
        ("400", ["export", "--build", "0-999999999", "-o", "a.pdf"]),
        ("2,048", ["basins", "--size", "1000000", "-o", "a.npz"]),
    ]
    (tmp_path / "cases.json").write_text(json.dumps([words for _limit, words in cases]))
    done = headless("-c", CAPPED, "cases.json", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    answers = list(map(json.loads, done.stdout.splitlines()))
    assert [
        (limit, said)
        for (limit, _words), (status, said) in zip(cases, answers, strict=True)
        if status != 2 or limit not in said
    ] == []
