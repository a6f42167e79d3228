"""Sets up the engines that speed.py compares edge_compose with, in a folder of their own.

    python benchmarks/setup_peers.py DIR [--preset quality]

Needs PyPI, the Hugging Face hub, CMake and a C++ compiler. Finished steps are not run again.
PyTorch only converts the model: to avoid its large CUDA build, make DIR/venv yourself and install
the CPU build there first.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tarfile
from collections.abc import Callable
from pathlib import Path

from edge_compose.shared.paths import PRESETS, Preset
from peers.folder import NO_TELEMETRY, PeerFolder

LLAMA_CPP_PYTHON = "0.3.38"
PACKAGES = (
    "onnxruntime-genai==0.18.0",
    "onnxruntime==1.32.0",
    "tokenizers==0.23.3",
    # For the converters alone.
    "torch==2.13.0",
    "transformers==5.27.1",
    "onnx==1.24.0",
    "onnx-ir==1.2.0",
    "sentencepiece==0.2.3",
)
# Integer products and logits for the last token only. Against the builder's defaults these make a
# pass a tenth faster and reading context a quarter faster; larger blocks gained nothing more.
GENAI_OPTIONS = ("accuracy_level=4", "prune_lm_head=true", "block_size=64", "fuse_mlp_gate_up=true")


def run(*command: str | Path, **environment: str) -> None:
    subprocess.run(command, check=True, env=os.environ | NO_TELEMETRY | environment)


def install_packages(folder: PeerFolder) -> None:
    if not folder.python.exists():
        run(sys.executable, "-m", "venv", folder.venv)
    run(folder.python, "-m", "pip", "install", "--quiet", *PACKAGES)


def download_model(preset: Preset, folder: PeerFolder) -> None:
    script = (
        "import sys, huggingface_hub; huggingface_hub.snapshot_download(sys.argv[1], "
        "revision=sys.argv[2], local_dir=sys.argv[3], allow_patterns=['*.json', '*.txt', "
        "'*.safetensors'])"
    )
    run(folder.python, "-c", script, preset.model, preset.revision, folder.source_model)


def build_llama_cpp(folder: PeerFolder) -> None:
    """Built here because published binaries may lack AVX2, which halves their speed."""
    name = f"llama_cpp_python-{LLAMA_CPP_PYTHON}"
    pip = (folder.python, "-m", "pip", "--quiet")
    only_source = ("--no-deps", "--no-binary", "llama-cpp-python")
    run(*pip, "download", *only_source, "-d", folder.root, f"llama-cpp-python=={LLAMA_CPP_PYTHON}")
    shutil.rmtree(folder.llama_source, ignore_errors=True)
    with tarfile.open(folder.root / f"{name}.tar.gz") as archive:
        archive.extractall(folder.root, filter="data")
    (folder.root / name).rename(folder.llama_source)

    # The wheel would also compile the servers' and vision libraries, which take far longer.
    run(*pip, "install", folder.llama_source, CMAKE_ARGS="-DLLAMA_BUILD=OFF")
    build = folder.llama_libraries.parent
    shutil.rmtree(build, ignore_errors=True)
    options = ["-DCMAKE_BUILD_TYPE=Release", "-DBUILD_SHARED_LIBS=ON", "-DGGML_NATIVE=ON"]
    unused = ("COMMON", "TESTS", "TOOLS", "EXAMPLES", "SERVER", "APP")
    options += [f"-DLLAMA_BUILD_{part}=OFF" for part in unused]
    run("cmake", "-S", folder.llama_source / "vendor/llama.cpp", "-B", build, *options)
    run("cmake", "--build", build, "--target", "llama", "--parallel", str(os.cpu_count() or 1))


def convert_for_llama_cpp(folder: PeerFolder) -> None:
    converter = folder.llama_source / "vendor/llama.cpp/convert_hf_to_gguf.py"
    output = ("--outtype", "q8_0", "--outfile", folder.llama_model)
    run(folder.python, converter, folder.source_model, *output)


def convert_for_genai(folder: PeerFolder) -> None:
    shutil.rmtree(folder.genai_model, ignore_errors=True)
    builder = (folder.python, "-m", "onnxruntime_genai.models.builder", "-p", "int8", "-e", "cpu")
    paths = ("-i", folder.source_model, "-o", folder.genai_model, "-c", folder.root / "cache")
    run(*builder, *paths, "--extra_options", "hf_token=false", *GENAI_OPTIONS)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument("--preset", choices=PRESETS, default="default", help="whose model they run")
    arguments = parser.parse_args()
    folder, preset = PeerFolder(arguments.folder.resolve()), PRESETS[arguments.preset]
    stamps = folder.root / "done"
    stamps.mkdir(parents=True, exist_ok=True)

    def download(folder: PeerFolder) -> None:
        download_model(preset, folder)

    # A stamp holds what its step depends on, so that a changed pin runs the step again.
    steps: list[tuple[Callable[[PeerFolder], None], object]] = [
        (install_packages, PACKAGES),
        (download, preset.revision),
        (convert_for_genai, (preset.revision, PACKAGES[0], GENAI_OPTIONS)),
        (build_llama_cpp, LLAMA_CPP_PYTHON),
        (convert_for_llama_cpp, (preset.revision, LLAMA_CPP_PYTHON)),
    ]
    try:
        for step, inputs in steps:
            stamp = stamps / step.__name__
            if stamp.exists() and stamp.read_text() == repr(inputs):
                continue
            print(f"== {step.__name__.replace('_', ' ')}", flush=True)
            stamp.unlink(missing_ok=True)
            step(folder)
            stamp.write_text(repr(inputs))
        run(folder.python, "-m", "peers.check", folder.root, PYTHONPATH=str(Path(__file__).parent))
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"{error}\nFix the cause and run this again: finished steps are kept.")


if __name__ == "__main__":
    main()
