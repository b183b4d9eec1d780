import pytest

from workbench.core.errors import Refusal
from workbench.export.model import write_model
from workbench.export.script import write_script


@pytest.mark.parametrize(("write", "name"), [(write_script, "a.py"), (write_model, "a.zip")])
def test_exporting_without_a_model_is_refused(workspace, tmp_path, write, name):
    with pytest.raises(Refusal, match="Compare models first"):
        write(workspace, None, tmp_path / name)
    assert not (tmp_path / name).exists()
