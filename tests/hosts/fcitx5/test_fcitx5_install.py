"""The installer of the module."""

import pytest

import edge_compose as ec
from fcitx5.using import install, running, suggest
from test_ibus import LONG

pytestmark = [pytest.mark.real, pytest.mark.host, pytest.mark.slow]


def test_installing_again_leaves_a_running_fcitx_alone(tmp_path, data_copy):
    with running(tmp_path, data_copy) as desktop:
        suggest(desktop.app)
        assert install(data_copy, "--bundle", ec.prepare()).returncode == 0
        assert "itate" in suggest(desktop.app, LONG)


def test_removing_leaves_no_file(data_copy):
    settings = data_copy / "config/fcitx5/conf/edgecompose.conf"
    settings.parent.mkdir(parents=True)
    settings.touch()
    for _ in range(2):
        assert install(data_copy, "--remove").returncode == 0
        left = [path.relative_to(data_copy) for path in data_copy.rglob("*") if path.is_file()]
        assert not [path for path in left if "edge" in str(path)]


def test_the_installer_names_what_is_missing(tmp_path):
    done = install(tmp_path, PKG_CONFIG_LIBDIR=str(tmp_path), PKG_CONFIG_PATH="")
    assert done.returncode == 1 and "install libfcitx5core-dev" in done.stderr
    assert not list(tmp_path.iterdir())
