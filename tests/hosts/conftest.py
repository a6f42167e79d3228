import pytest

from edge_compose._cli import main


@pytest.fixture(scope="session")
def sdk(tmp_path_factory):
    """With the default bundle, and no longer where it was packed."""
    folder = tmp_path_factory.mktemp("sdk")
    assert main(["pack", "-o", str(folder / "packed")]) == 0
    return (folder / "packed").rename(folder / "moved é")
