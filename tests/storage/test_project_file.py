import errno
import json
import os
import pickle
import shutil
import stat
import tempfile
import zipfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from tests.storage.make_fixture import FIXTURES, first_answers, small_project
from workbench.core import project as project_module
from workbench.core.analyses.base import Analysis
from workbench.core.analyses.subject import View
from workbench.core.errors import Refusal, explain
from workbench.core.evaluation import trained
from workbench.core.evaluation.trained import Trained
from workbench.core.spec import KINDS, decode, encode, new_id, option, to_json
from workbench.core.store import Store
from workbench.core.versions import versions
from workbench.core.workspace import NeedsWork, Workspace
from workbench.jobs import tasks
from workbench.storage.project_file import FORMAT, contents_of, load_project, save_project


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved")
    workspace = Workspace(Store(folder / "store"))
    project = small_project(workspace, folder / "고객.csv")
    workspace.state(project.table)
    tasks.save_project(workspace, project, folder / "work.wbench")
    (folder / "고객.csv").unlink()
    return workspace, project, folder / "work.wbench"


def altered(path, to, change):
    """A copy of a project file, with its members as `change` leaves them."""
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    contents = json.loads(members["project.json"])
    change(contents, members)
    with zipfile.ZipFile(to, "w") as archive:
        for name, data in {**members, "project.json": json.dumps(contents)}.items():
            archive.writestr(name, data)
    return to


@pytest.mark.parametrize("number", range(1, FORMAT + 1))
def test_every_format_still_opens(number, workspace):
    expected = json.loads((FIXTURES / f"format-{number}.json").read_bytes())
    project = load_project(FIXTURES / f"format-{number}.wbench", workspace.store)
    run, table = project.run, project.table
    assert list(workspace.whole_frame(table).shape) == expected["shape"]
    assert (len(table.steps), len(table.features)) == (2, 1)
    assert project.is_current(run)
    assert {standing.name: run.score(standing.name) for standing in run.board} == expected["scores"]
    stored = Trained(workspace, run).predictions()
    by_fold = [roc_auc_score(stored.truth[stored.fold == n], stored.answers[stored.fold == n, 1]) for n in range(3)]
    assert sum(by_fold) / 3 == pytest.approx(run.score())
    assert first_answers(workspace, run) == pytest.approx(expected["answers"], abs=1e-3)
    assert "income" in View(analysis=project.report.items[0].analysis, table=table).finding(workspace).summary


def test_it_reopens_without_its_source_and_refits_nothing(saved, tmp_path):
    before, project, path = saved
    fits_nothing = Workspace(Store(tmp_path / "other"), patient=False)
    assert load_project(path, fits_nothing.store) == project
    assert fits_nothing.store.cached(f"{project.table.key}.arrow").exists()
    assert fits_nothing.frame(project.table).equals(before.frame(project.table))
    assert first_answers(fits_nothing, project.run) == first_answers(before, project.run)
    assert not project.version_notes()
    with zipfile.ZipFile(path) as archive:
        assert {Path(name).suffix for name in archive.namelist()} == {".json", ".arrow", ".bundle", ".skops"}


def test_under_other_versions_scores_show_and_the_model_is_refitted(saved, workspace, monkeypatch):
    before, project, path = saved
    answers = first_answers(before, project.run)
    for module in (trained, project_module):
        monkeypatch.setattr(module, "versions", lambda: {**versions(), "scikit-learn": "99.0"})
    opened, _, (notice,) = tasks.load_project(workspace, path)
    assert f"scikit-learn {versions()['scikit-learn']} (now 99.0)" in notice.message
    assert opened.run.board == project.run.board
    with pytest.raises(NeedsWork):
        Trained(Workspace(workspace.store, patient=False), opened.run).final_model()
    assert first_answers(workspace, opened.run) == pytest.approx(answers)


def source_of(contents):
    return contents["project"]["tables"][0]["source"]


def break_offsets(contents, members):
    name = f"kept/{source_of(contents)['id']}.arrow"
    assert b"late delivery" in members[name]
    members[name] = members[name].replace(b"late delivery", b"\xff" * 13)


FAULTS = {
    "newer": (lambda contents, _: contents.update(format=FORMAT + 1), "newer"),
    "unknown kind": (lambda contents, _: source_of(contents).update({"@kind": "os.system"}), "does not know"),
    "not a project": (lambda contents, _: contents.update(project=[1]), "damaged"),
    "odd format": (lambda contents, _: contents.update(format="one"), "damaged"),
    "odd page": (lambda contents, _: contents["project"].update(page="this"), "damaged"),
    "path for an id": (lambda contents, _: source_of(contents).update(id="../../outside"), "damaged"),
    "no data": (lambda contents, members: members.pop(f"kept/{source_of(contents)['id']}.arrow"), "damaged"),
    "unsound table": (break_offsets, "damaged"),
    "climbing name": (lambda _, members: members.update({"kept/../../outside": b""}), "damaged"),
    "windows name": (lambda _, members: members.update({"kept/a\\..\\..\\outside": b""}), "damaged"),
    "other folder": (lambda _, members: members.update({"../outside": b""}), "damaged"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_faulty_file_is_refused_and_leaves_nothing(fault, saved, workspace, tmp_path):
    change, words = FAULTS[fault]
    with pytest.raises(Refusal, match=words):
        load_project(altered(saved[2], tmp_path / "bad.wbench", change), workspace.store)
    assert [path.name for path in tmp_path.rglob("*") if path.is_file()] == ["bad.wbench"]


@given(
    place=st.floats(0, 1, exclude_max=True) | st.floats(0.99, 1, exclude_max=True),
    byte=st.none() | st.binary(min_size=1, max_size=4),
)
def test_damage_anywhere_is_refused_or_harmless(saved, place, byte):
    _, project, path = saved
    whole = path.read_bytes()
    at = int(place * len(whole))
    with tempfile.TemporaryDirectory() as folder:
        (bad := Path(folder) / "bad.wbench").write_bytes(whole[:at] + (byte + whole[at + len(byte) :] if byte else b""))
        try:
            assert load_project(bad, Store(Path(folder) / "store")) == project
        except Refusal as refusal:
            assert "damaged" in str(refusal)


def test_only_a_file_that_this_user_chose_stays_in_a_view(saved, workspace, tmp_path, monkeypatch, request):
    class OfFile(Analysis):
        kind = "test_view_of_file"
        path: str = option("", "File", editor="file")

    request.addfinalizer(lambda: KINDS.pop(OfFile.kind))
    before, project, _ = saved
    view, path = OfFile(path=str(tmp_path / "private.png")), tmp_path / "work.wbench"
    save_project(project.with_view(project.table.id, view), before.store, path)
    assert load_project(path, workspace.store).views[project.table.id] == (view,)
    monkeypatch.setenv("WORKBENCH_HOME", str(tmp_path / "colleague"))
    assert load_project(path, workspace.store).views[project.table.id] == (OfFile(),)


def test_a_failed_save_leaves_the_previous_file_whole(saved, tmp_path, monkeypatch):
    workspace, project, original = saved
    (folder := tmp_path / "projects").mkdir()
    path = Path(shutil.copy(original, folder))

    def fails(words):
        with pytest.raises(OSError) as caught:
            save_project(project.but(page="Model"), workspace.store, path)
        assert words in explain(caught.value)
        assert path.read_bytes() == original.read_bytes()
        assert list(folder.iterdir()) == [path]

    def raising(number):
        def fail(*_):
            raise OSError(number, os.strerror(number))

        return fail

    for owner, name, stand_in, words in (
        (shutil, "copyfileobj", raising(errno.ENOSPC), "disk is full"),
        (os, "fsync", raising(errno.ENOSPC), "disk is full"),
        (Path, "touch", raising(errno.EACCES), "read-only"),  # Real permissions would not stop an administrator.
        (os, "access", lambda *_: False, "read-only"),
    ):
        with monkeypatch.context() as patch:
            patch.setattr(owner, name, stand_in)
            fails(words)


@pytest.mark.skipif(os.name == "nt", reason="permissions and links are those of POSIX")
def test_saving_keeps_permissions_and_links_and_clears_old_drafts(saved, tmp_path):
    workspace, project, original = saved
    real, link, draft = tmp_path / "real.wbench", tmp_path / "link.wbench", tmp_path / ".0123456789ab.part.wbench"
    shutil.copy(original, real)
    real.chmod(0o600)
    link.symlink_to(real)
    draft.touch()
    os.utime(draft, (0, 0))
    save_project(project.but(page="Model"), workspace.store, link)
    assert load_project(real, Store(tmp_path / "other")).page == "Model"
    assert (link.is_symlink(), stat.S_IMODE(real.stat().st_mode), draft.exists()) == (True, 0o600, False)


def test_runs_from_a_worker_share_their_source_and_each_is_written_with_it(saved):
    _, project, _ = saved
    copies = [pickle.loads(pickle.dumps(decode(encode(project.run)).but(id=new_id()))) for _ in range(3)]
    assert len({id(run.table.source) for run in copies}) == 1
    assert copies[0].table == project.run.table
    project = project.but(runs=(*project.runs, *copies))
    assert json.loads("".join(contents_of(project)))["project"] == json.loads(to_json(project))
