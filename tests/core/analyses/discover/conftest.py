import pytest

from tests.discovering import Viewer


@pytest.fixture
def viewer(workspace, table_of):
    return lambda frame, *others: Viewer(
        workspace, table_of(frame), tuple(table_of(other, f"other {n}.csv") for n, other in enumerate(others))
    )
