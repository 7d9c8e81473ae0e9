"""The wheel, and the folder that `mclib lab` lays out."""

import json
import shutil
import subprocess
import sys
import urllib.error
import urllib.request
import zipfile
from pathlib import Path

import nbformat
import pytest

from mclib.coursework import course
from tests.browser import server

ROOT = Path(__file__).parents[1]


def test_the_wheel_holds_the_package_and_the_notebooks(tmp_path):
    clutter = shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "build")
    shutil.copytree(ROOT, tmp_path / "tree", ignore=clutter)
    command = [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, "tree"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        names = {name for name in wheel.namelist() if ".dist-info" not in name}
    tree = tmp_path / "tree"
    expected = {path.relative_to(tree).as_posix() for path in tree.glob("mclib/**/*.*")}
    assert names == expected | {f"mclib/notebooks/{p.name}" for p in course.chapters().values()}


def test_a_learners_notebook_is_never_touched_and_a_newer_one_is_announced(tmp_path, monkeypatch):
    shipped = shutil.copytree(ROOT / "notebooks", tmp_path / "package/notebooks")
    monkeypatch.setattr(course, "PACKAGE", shipped.parent)
    folder = tmp_path / "my course"

    def add_a_cell(path):
        notebook = nbformat.read(path, as_version=4)
        notebook.cells.append(nbformat.v4.new_markdown_cell("More."))
        nbformat.write(notebook, path)

    assert course.lay_out(folder) == [f"Copied 18 of the chapters into {folder}."]
    mine = folder / course.chapters()["05"].name
    add_a_cell(mine)
    assert course.lay_out(folder) == []
    add_a_cell(course.chapters()["05"])
    (folder / course.chapters()["06"].name).write_text("damaged")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    (message,) = course.lay_out(folder)
    assert "newer version" in message and mine.name in message and "04_" not in message
    assert {path: path.read_bytes() for path in folder.iterdir()} == before
    with pytest.raises(ValueError, match="is a file"):
        course.lay_out(mine)
    mine.rename(folder / "mine.ipynb")
    assert "Copied 1" in course.lay_out(folder)[0]


def test_lab_serves_the_course_and_asks_for_its_token(tmp_path):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with server(tmp_path) as (url, token):
        with pytest.raises(urllib.error.HTTPError, match="403"):
            opener.open(f"{url}api/contents")
        listed = json.load(opener.open(f"{url}api/contents?token={token}"))["content"]
        assert {each["name"] for each in listed} == {p.name for p in course.chapters().values()}
        assert "00_start_here.ipynb" in opener.open(f"{url}?token={token}").url
