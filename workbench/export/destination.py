"""Whether an export may go where it was asked to, settled before any work is done."""

from dataclasses import dataclass
from pathlib import Path

from workbench.core.errors import Refusal
from workbench.core.evaluation.run import Run
from workbench.core.intake.source import Source
from workbench.core.spec import Spec, find


@dataclass(frozen=True)
class Kind:
    name: str
    endings: dict[str, str]  # With what each is called in a file dialog.

    @property
    def formats(self) -> str:
        return ";;".join(f"{name} (*{ending})" for ending, name in self.endings.items())

    def check(self, path: Path, rests_on: Spec | None = None) -> Path:
        if path.suffix.lower() not in self.endings:
            raise Refusal(f"A {self.name} cannot be written as “{path.name}”. Use {' or '.join(self.endings)}.")
        check_folder(path)
        if any(Path(source.path) == path.resolve() for source in find(rests_on, Source)):
            raise Refusal(f"“{path.name}” is the file that the data came from. Choose another name.")
        return path


def check_folder(path: Path) -> Path:
    if not path.parent.is_dir():
        raise Refusal(f"The folder “{path.parent}” does not exist. Make it, or choose another.")
    return path


def with_model(run: Run | None) -> Run:
    """The run, if there is one and it has a model to export."""
    if run is None or not run.chosen:
        raise Refusal("There is no model to export. Compare models first.")
    return run


REPORT = Kind("report", {".html": "Web page", ".pdf": "PDF", ".xlsx": "Excel workbook of its tables"})
SCRIPT = Kind("script", {".py": "Python script", ".ipynb": "Jupyter notebook"})
MODEL = Kind("model", {".zip": "Model with an example"})
