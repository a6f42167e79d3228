"""Finding and loading ONNX Runtime and its plug-ins, with small fakes for the real packages."""

import json
import os
import subprocess
import sys
import zipfile
from types import SimpleNamespace

import pytest

from edge_compose._cli import main
from edge_compose._devices import install
from edge_compose.shared import runtime
from support import output_of, run_python

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the fakes are Linux libraries")

CUDA_PLUGIN = "libonnxruntime_providers_cuda.so"
NVIDIA = {
    "libcudart.so.13": "cudaMalloc",
    "libcublasLt.so.13": "cublasLtCreate",
    "libcublas.so.13": "cublasCreate_v2",
    "libcurand.so.10": "curandCreateGenerator",
}
NO_DEVICES = """
void* CreateEpFactories(void* name, void* api, void* log, void* all, long most, long* count) {
  *count = 0;
  return 0;
}
void* ReleaseEpFactory(void* factory) { return 0; }
"""
DIES = """
#include <signal.h>
__attribute__((constructor)) static void die(void) { raise(SIGKILL); }
"""


def write_library(path, source, *needed):
    path.parent.mkdir(parents=True, exist_ok=True)
    flags = ["-shared", "-fPIC", f"-Wl,-soname,{path.name},--no-as-needed"]
    output_of("cc", *flags, "-o", path, *needed, "-xc", "-", input=source)


@pytest.fixture
def site(tmp_path, monkeypatch):
    """A folder of packages that comes first, here and in new processes."""
    folder = tmp_path / "site"
    folder.mkdir()
    monkeypatch.syspath_prepend(folder)
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(sys.path))
    return folder


def add_package(folder, *files):
    for name in "__init__.py", *files:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    return folder


def found_library():
    return runtime.onnx_runtime_library.__wrapped__()


def refusal(bundle, before=""):
    script = f"""
    import edge_compose as ec
    {before}
    try:
        ec.Composer({str(bundle)!r}, device="cuda")
    except ec.DeviceError as error:
        print(error)
    """
    return run_python(script)


@pytest.fixture
def nvidia(site, tmp_path, monkeypatch):
    """A driver, NVIDIA's packages, and a plug-in that has no path to them."""
    write_library(tmp_path / "driver/libcuda.so.1", "void cuInit(void) {}")
    monkeypatch.setenv("LD_LIBRARY_PATH", str(tmp_path / "driver"))
    folder = add_package(site / "nvidia") / "cu13/lib"
    for name, symbol in NVIDIA.items():
        write_library(folder / name, f"void {symbol}(void) {{}}")
    write_library(folder / CUDA_PLUGIN, NO_DEVICES, *(folder / name for name in NVIDIA))
    return folder


def test_cuda_loads_with_the_libraries_from_pip(nvidia, tiny_bundle):
    assert "it finds no device" in refusal(tiny_bundle)
    # Python's module is a second copy, which would get the plug-in's calls.
    assert "another copy of ONNX Runtime" in refusal(tiny_bundle, "import onnxruntime")
    (nvidia / "libcurand.so.10").write_text("damaged")
    assert "libcurand.so.10" in (said := refusal(tiny_bundle))
    assert "edge-compose[cuda]" in said


def test_a_plugin_is_not_loaded_into_the_build_that_overwrote_its_own(site, tiny_bundle):
    library = runtime.onnx_runtime_library()
    folder = add_package(site / "onnxruntime", f"capi/{CUDA_PLUGIN}")
    (folder / "capi" / library.name).symlink_to(library)
    assert "a build of ONNX Runtime that lacks it. Run: " in refusal(tiny_bundle)


def test_the_newest_of_two_libraries_is_taken(site):
    add_package(site / "onnxruntime", *(f"capi/libonnxruntime.so.1.{n}.0" for n in (9, 100, 30)))
    assert found_library().name == "libonnxruntime.so.1.100.0"


@pytest.mark.parametrize(
    ("library", "provider"),
    [
        ("libonnxruntime.so.1.30.0", "libonnxruntime_providers_shared.so"),
        ("libonnxruntime.1.30.0.dylib", "libonnxruntime_providers_shared.dylib"),
        ("onnxruntime.dll", "onnxruntime_providers_shared.dll"),
    ],
)
def test_an_app_gets_only_the_libraries_of_providers(site, monkeypatch, library, provider):
    by_products = [f"{provider.partition('.')[0]}.{kind}" for kind in ("lib", "pdb", "so.debug")]
    add_package(site / "onnxruntime", *(f"capi/{n}" for n in (library, provider, *by_products)))
    found = found_library()
    monkeypatch.setattr(runtime, "onnx_runtime_library", lambda: found)
    assert [file.name for file in runtime.files_to_ship("").providers] == [provider]


def test_the_cuda_build_is_installed_where_no_package_overwrites_it(site, tmp_path, monkeypatch):
    if runtime.package_folders(runtime.CUDA_BUILD):
        pytest.skip("it would replace this environment's own CUDA build")
    add_package(site / "onnxruntime", "capi/libonnxruntime.so.1.99.0")
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    command = [sys.executable, "-m", "edge_compose", "devices", "--install", "cuda"]
    failed = subprocess.run(command, capture_output=True, text=True)
    assert failed.returncode == 1
    assert "Give another installer" in failed.stderr
    assert [path.name for path in site.iterdir()] == ["onnxruntime"]

    version = install.REQUIREMENT.partition("==")[2].replace("*", "0")
    name, library = f"onnxruntime_gpu-{version}", f"onnxruntime/capi/libonnxruntime.so.{version}"
    with zipfile.ZipFile(tmp_path / f"{name}-py3-none-any.whl", "w") as wheel:
        about = f"Metadata-Version: 2.1\nName: onnxruntime-gpu\nVersion: {version}\n"
        wheel.writestr(f"{name}.dist-info/METADATA", about)
        wheel.writestr(f"{name}.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        wheel.writestr(f"{name}.dist-info/RECORD", "")
        wheel.writestr(library, "")
    add_package(site / runtime.CUDA_BUILD, "stale")
    output_of(*command)
    assert found_library() == site / runtime.CUDA_BUILD / library
    assert not (site / runtime.CUDA_BUILD / "stale").exists()


def test_a_setting_names_the_library(tiny_bundle, tmp_path, monkeypatch):
    monkeypatch.setenv("EDGE_COMPOSE_ONNX_RUNTIME", str(tmp_path / "own.so"))
    said = refusal(tiny_bundle)
    assert "own.so" in said
    assert "EDGE_COMPOSE_ONNX_RUNTIME" in said


def test_qnn_picks_its_own_folder_where_it_has_two(site):
    folder = add_package(site / "onnxruntime_qnn", "libs/amd64/a.dll", "libs/arm64ec/a.dll")
    chosen = folder / "libs/arm64ec"
    (folder / "__init__.py").write_text(f"get_library_path = lambda: {str(chosen / 'a.dll')!r}")
    printed = run_python("from edge_compose.shared import runtime as r; print(*r.plugin_folders())")
    assert str(chosen) in printed


def checked(name, capsys):
    assert main(["devices", "--check", "--json", "--device", name]) == 0
    (result,) = json.loads(capsys.readouterr().out)["providers"]
    return result


def test_a_provider_that_crashes_is_in_the_report(site, capsys):
    folder = add_package(site / "onnxruntime_ep_webgpu")
    write_library(folder / "libonnxruntime_providers_webgpu.so", DIES)
    result = checked("webgpu", capsys)
    assert result["outcome"] == "failed"
    assert "crashed" in result["reason"]
    assert "Killed" in result["reason"]


def test_a_loaders_message_is_reported_without_its_folders(site, capsys):
    add_package(site / "onnxruntime_ep_webgpu", "libonnxruntime_providers_webgpu.so")
    reason = checked("webgpu", capsys)["reason"]
    assert ".../libonnxruntime_providers_webgpu.so" in reason
    assert site.parent.name not in reason


@pytest.mark.parametrize("before", [None, "0"])
def test_telemetry_is_off_as_the_library_starts_and_the_variable_is_put_back(
    tmp_path, tiny_bundle, before
):
    spy = """
    #define _GNU_SOURCE
    #include <dlfcn.h>
    #include <stdio.h>
    #include <string.h>
    char* getenv(const char* name) {
      char* value = ((char* (*)(const char*))dlsym(RTLD_NEXT, "getenv"))(name);
      Dl_info caller;
      if (strcmp(name, "ORT_DISABLE_TELEMETRY") != 0) return value;
      dladdr(__builtin_return_address(0), &caller);
      if (!strstr(caller.dli_fname, "libonnxruntime")) return value;
      dprintf(1, "read %s\\n", value);
      return "1";
    }
    """
    write_library(tmp_path / "spy.so", spy)
    script = """
    import ctypes, sys
    import edge_compose as ec
    with ec.Composer(sys.argv[1], tuning={"executor": "onnxruntime"}) as composer:
        composer.draft().candidates("Let me ")
    getenv = ctypes.CDLL(None).getenv
    getenv.restype = ctypes.c_char_p
    print(getenv(b"ORT_DISABLE_TELEMETRY"))
    """
    # ONNX Runtime does not read the variable if it sees one of a build service's, such as CI.
    needed = ("EDGE_COMPOSE_", "HOME", "LD_", "PATH", "PYTHON")
    environment = {name: value for name, value in os.environ.items() if name.startswith(needed)}
    environment["LD_PRELOAD"] = f"{os.environ.get('LD_PRELOAD', '')} {tmp_path / 'spy.so'}"
    environment |= {"ORT_DISABLE_TELEMETRY": before} if before else {}
    *read, after = run_python(script, tiny_bundle, env=environment).splitlines()
    assert set(read) == {"read 1"}
    assert after == repr(before and before.encode())


def test_cuda_is_not_installed_where_it_would_not_load(monkeypatch, capsys):
    monkeypatch.setattr(install, "sys", SimpleNamespace(platform="win32"))
    assert main(["devices", "--install", "cuda"]) == 1
    assert "edge-compose[webgpu]" in capsys.readouterr().err


def test_a_plugin_that_kills_one_start_does_not_kill_the_next(
    site, tiny_bundle, tmp_path, monkeypatch
):
    monkeypatch.setenv("EDGE_COMPOSE_HOME", str(tmp_path / "home"))
    folder = add_package(site / "onnxruntime_ep_webgpu")
    write_library(folder / "libonnxruntime_providers_webgpu.so", DIES)
    script = f"import edge_compose as ec; print(ec.Composer({str(tiny_bundle)!r}).device.reason)"
    assert subprocess.run([sys.executable, "-c", script]).returncode < 0
    assert "died meanwhile" in run_python(script)
