"""The Python packages form layers: the runtime, the toolchain above it, and `prepare` on top."""

import ast
import graphlib
from importlib.util import resolve_name
from pathlib import Path

import edge_compose
import edge_compose_export
from support import run_python


def modules_of(package):
    folder = Path(package.__file__).parent
    for path in folder.rglob("*.py"):
        parts = path.relative_to(folder.parent).with_suffix("").parts
        yield ".".join(parts).removesuffix(".__init__"), (path, ".".join(parts[:-1]))


MODULES = dict(modules_of(edge_compose)) | dict(modules_of(edge_compose_export))


def imports_of(path, package):
    """Those inside functions and under TYPE_CHECKING too."""
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), package)
            for name in (f"{source}.{alias.name}" for alias in node.names):
                yield name if name in MODULES or name == "edge_compose.shared.native" else source


def test_no_module_imports_itself_by_any_route():
    graph = {name: set(imports_of(*place)) & MODULES.keys() for name, place in MODULES.items()}
    order = list(graphlib.TopologicalSorter(graph).static_order())
    layers = [
        "edge_compose.shared.runtime",
        "edge_compose_export.export",
        "edge_compose._api.prepare",
    ]
    assert sorted(layers, key=order.index) == layers


def test_suggesting_loads_nothing_of_the_toolchain(tiny_bundle):
    script = f"""
    import sys
    from edge_compose._cli import main
    assert main(["suggest", "Let me ", "--threshold=0", "--bundle", {str(tiny_bundle)!r}]) == 0
    heavy = {{"edge_compose_export", "huggingface_hub", "numpy", "onnx", "onnxruntime"}}
    print("loaded:", sorted(heavy & sys.modules.keys()))
    """
    assert run_python(script).endswith("loaded: []")
