"""Keeps the session's work: saving, opening, autosave and recovery, with the questions that guard against loss."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from workbench.core.notes import Note
from workbench.core.project import Project
from workbench.jobs import tasks
from workbench.jobs.pool import Post
from workbench.jobs.worker import Failure
from workbench.session.signals import Question, Then
from workbench.storage.origin import Origin
from workbench.storage.project_file import is_among
from workbench.storage.sitting import Abandoned, Sitting

if TYPE_CHECKING:
    from workbench.session.session import Session

Loaded = tuple[Project, Origin | None, list[Note]]
DISCARD = "Don’t save"


def _nothing() -> None:
    pass


class Keeper:
    def __init__(self, session: Session, post: Post) -> None:
        self.session, self._post = session, post
        self.sitting = Sitting(lambda error: post(partial(self._autosave_failed, error)))
        self.origin: Origin | None = None
        self.saved: object = None  # The mark of the history's entry that is on disk.
        self.foreign = False  # Whether the project came from a file, and may name paths that no one here chose.
        self._saving = 0
        self._afterwards: Then | None = None
        self._fitted: set[object] = set()  # The models that the store holds.
        self._lacking: dict[object, dict[Path, tuple[Project, Origin]]] = {}  # By model, the files that wait for it.
        self._loose: set[str] = set()  # Owners of files in the store that may have no use any more.
        self._untidy = self._warned = False
        session.jobs_changed.connect(self._tidy_soon)

    @property
    def settled(self) -> bool:
        """Whether leaving now would lose nothing."""
        return not self._saving and not self.session.unsaved

    def leave(self, then: Then) -> None:
        """Go on to `then`, which ends this project, once it is saved or the analyst has given it up."""
        session, again = self.session, partial(self.leave, then)
        if self._saving:
            self._afterwards = again
        elif session.unsaved:
            answers: dict[str, Then] = {"Save": lambda: session.save_wanted(again), DISCARD: then}
            session.asked(
                Question(
                    f"Save your work on “{session.name}”?", "Your changes will be lost otherwise.", answers, "Save"
                )
            )
        else:
            then()

    # Opening

    def start_afresh(self) -> None:
        self.leave(lambda: self._begin((Project(), None, [])))

    def open(self, path: Path) -> None:
        def loaded(result: Loaded) -> None:
            self._begin(result)
            self.session.used(path)

        self.leave(lambda: self._load(f"Opening {path.name}", tasks.load_project, path, loaded))

    def recover(self, work: Abandoned) -> None:
        def recovered(result: Loaded) -> None:
            self._begin(result, work)
            self.session.told(f"Recovered your work on {work.name}.")

        def claim() -> None:
            if work.claim():
                self._load(f"Recovering {work.name}", tasks.recover, work.folder, recovered, work.release)
            else:
                self.session.failed(Failure(f"Another window has already taken the work on “{work.name}”."))

        self.leave(claim)

    def _load(
        self, label: str, task: Callable[..., Loaded], path: Path, done: Callable[[Loaded], None], undo: Then = _nothing
    ) -> None:
        session, mark = self.session, self.session.history.now.mark

        def arrived(result: Loaded) -> None:
            if session.history.now.mark is mark:
                done(result)
            else:  # There was an edit in the meantime.
                undo()
                self.leave(lambda: self._load(label, task, path, done, undo))

        def failed(failure: Failure) -> None:
            undo()
            session.failed(failure)

        session.moved_on()
        session.start(label, task, path, lane="view", done=arrived, failed=failed, cancelled=undo)

    def _begin(self, loaded: Loaded, recovered: Abandoned | None = None) -> None:
        project, self.origin, notes = loaded
        self.foreign, self._fitted = bool(project.tables), set()
        self.session.begin(project, saved=not recovered)
        if recovered:
            self.sitting.autosave(project, self.origin, replaces=recovered)
        for note in notes:
            self.session.noticed(note)

    # Saving

    def unless_a_source(self, path: Path, then: Then) -> None:
        """Go on to write `path`, asking first if a table was read from it."""
        if is_among(path, [source.path for source in self.session.project.sources()]):
            detail = "Your data was read from this file. Replacing it cannot be undone."
            self.session.asked(Question(f"Replace the source file “{path.name}”?", detail, {"Replace it": then}))
        else:
            then()

    def save(self, path: Path, then: Then | None = None) -> None:
        session, write = self.session, partial(self._write, path, then)
        if self.origin and self.origin.path == path.absolute() and not self._saving and self.origin.changed():
            answers: dict[str, Then] = {"Save as…": lambda: session.save_as_wanted(then), "Replace it": write}
            detail = "Another window or person has saved it since. Replacing it loses their changes."
            session.asked(Question(f"“{path.name}” has changed on disk.", detail, answers, "Save as…"))
        else:
            self.unless_a_source(path, write)

    def _write(self, path: Path, then: Then | None) -> None:
        session, entry = self.session, self.session.history.now
        run = entry.project.run
        model = (run.id, run.chosen) if run and run.chosen else None
        whole = model is None or model in self._fitted

        def saved(origin: Origin) -> None:
            self.origin, self.saved = origin, entry.mark
            self.autosave()
            if not whole:
                self._add_model(model, entry.project, origin)
            session.used(path)
            session.told(f"Saved {path}")
            session.changed()
            if then:
                then()

        session.moved_on()
        self._start("Saving", tasks.save_project, entry.project, path, lane="disk", done=saved)

    def _add_model(self, model: object, project: Project, origin: Origin) -> None:
        """The work is safe already. Fitting may take long, so the model joins the file afterwards."""

        def fitted(_: None) -> None:
            self._fitted.add(model)
            for its_project, old in self._lacking[model].values():
                self._start("Saving", tasks.save_again, its_project, old, lane="disk", done=partial(restamp, old))

        def restamp(old: Origin, new: Origin) -> None:
            if self.origin == old:
                self.origin = new
                self.autosave()

        under_way = model in self._lacking
        self._lacking.setdefault(model, {})[origin.path] = project, origin
        if not under_way:
            label, forget = "Saved. Fitting the chosen model to keep with it", lambda: self._lacking.pop(model)
            self._start(label, tasks.fit_chosen, project.run, done=fitted, always=forget)

    def _start(
        self, label: str, task: Callable[..., Any], *arguments: Any, done: Any, always: Then = _nothing, **options: Any
    ) -> None:
        """Start a part of saving, which closing waits for."""

        def end(then: Callable[..., object], *result: Any) -> None:
            then(*result)
            always()
            self._saving -= 1
            if not self._saving and (afterwards := self._afterwards):
                self._afterwards = None
                afterwards()

        def failed(failure: Failure) -> None:
            self._afterwards = None  # The window stays, to show why.
            self.session.failed(failure)

        self._saving += 1
        ends = {"done": partial(end, done), "failed": partial(end, failed), "cancelled": partial(end, _nothing)}
        self.session.start(label, task, *arguments, **ends, **options)

    # Autosave, and the store's size

    def autosave(self) -> None:
        self.sitting.autosave(self.session.project if self.session.unsaved else None, self.origin)

    def _autosave_failed(self, error: BaseException) -> None:
        if not self._warned:
            self._warned, failure = True, Failure.of(error)
            self.session.failed(replace(failure, message=f"Autosave failed, so save your work now. {failure.message}"))

    def release(self, owners: set[str]) -> None:
        """Delete these owners' files from the store once no step of undo holds them."""
        self._loose |= owners
        self._untidy = True
        self._tidy_soon()

    def _tidy_soon(self) -> None:
        if self._untidy and not self.session.pool.jobs:
            self._post(self._tidy)  # By then the result of the last job has reached the history.

    def _tidy(self) -> None:
        if self._untidy and not self.session.pool.jobs:
            held = self.session.history.owners()
            unused, self._loose, self._untidy = self._loose - held, self._loose & held, False
            if unused:  # The autosave must not name them any more.
                self.sitting.catch_up()
            for path in self.sitting.store.set_aside(unused):
                self.sitting.later(path.unlink)
