import pytest

import edge_compose as ec
from browsers import BROWSERS
from chromium import PACKAGE, needs_package
from demo_page import Demo, demo_server
from edge_compose._cli import main
from edge_compose._cli.demo_server import as_one_file
from editor_page import LOAD, site
from support import output_of


@pytest.fixture(scope="session")
def sdk(tmp_path_factory):
    """With the default bundle, and no longer where it was packed."""
    folder = tmp_path_factory.mktemp("sdk")
    assert main(["pack", "-o", str(folder / "packed")]) == 0
    return (folder / "packed").rename(folder / "moved é")


@pytest.fixture(scope="session")
def project(tmp_path_factory):
    """An empty folder with the npm package installed."""
    needs_package()
    folder = tmp_path_factory.mktemp("npm")
    output_of("npm", "pack", "--ignore-scripts", "--pack-destination", folder, cwd=PACKAGE)
    (folder / "package.json").write_text('{"type": "module"}')
    output_of("npm", "install", "--offline", *folder.glob("*.tgz"), cwd=folder)
    return folder


@pytest.fixture(scope="session")
def editors_site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    with site(folder) as address:
        (folder / "bundle.ecb").write_bytes(as_one_file(ec.prepare()))
        yield address


@pytest.fixture(scope="module", params=BROWSERS)
def editors_page(request, editors_site, tmp_path_factory):
    with BROWSERS[request.param](tmp_path_factory.mktemp(request.param)) as page:
        page.goto(editors_site)
        page.run(LOAD)
        yield page


@pytest.fixture(scope="module", params=BROWSERS)
def browser(request, tmp_path_factory):
    with BROWSERS[request.param](tmp_path_factory.mktemp(request.param)) as page:
        yield page


@pytest.fixture(scope="module")
def demo_site():
    with demo_server() as server:
        yield server


@pytest.fixture
def demo(browser, demo_site):
    """Newly loaded. It is left with no fault, and with nothing learned."""
    opened = Demo(browser, demo_site.address)
    yield opened
    opened.on_profile("erase()")
    assert opened.run("() => faults") == []
