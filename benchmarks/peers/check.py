"""Fails unless both peers are on their fast paths and agree. Runs in the peers' environment."""

import json
import sys
from pathlib import Path

import numpy as np
import onnx

from peers.folder import PeerFolder
from peers.genai import GenaiEngine
from peers.llama import LlamaEngine
from peers.search import Distribution
from peers.vocabulary import FIRST_TOKEN, Vocabulary


def require(condition: bool, fault: str) -> None:
    if not condition:
        sys.exit(f"The comparison would be unfair: {fault}.")


def check_genai_model(folder: Path) -> None:
    nodes = onnx.load(folder / "model.onnx", load_external_data=False).graph.node
    operators = {node.op_type for node in nodes}
    require("GroupQueryAttention" in operators, "onnxruntime-genai's attention is not fused")
    require("MatMul" not in operators, "onnxruntime-genai's model has float products")
    for node in nodes:
        if node.op_type == "MatMulNBits":
            values = {attribute.name: attribute.i for attribute in node.attribute}
            fast = values["bits"] == 8 and values.get("accuracy_level") == 4
            require(fast, f"{node.name} is not an 8-bit integer product")
    search = json.loads((folder / "genai_config.json").read_bytes())["search"]
    require(search["past_present_share_buffer"], "onnxruntime-genai copies its K/V at every pass")


def main() -> None:
    folder = PeerFolder(Path(sys.argv[1]))
    check_genai_model(folder.genai_model)
    llama, genai = LlamaEngine(folder, 1), GenaiEngine(folder, 1)
    cpuinfo = Path("/proc/cpuinfo")
    if cpuinfo.exists() and "avx2" in cpuinfo.read_text().split():
        require("AVX2" in llama.describe(), "llama.cpp was built without AVX2")

    vocabulary = Vocabulary(folder.tokenizer)
    # The second text rewinds both caches.
    for text in ("If you have any questions, please let me ", "If you have any other "):
        tokens = [FIRST_TOKEN, *vocabulary.split(text)[0]]
        one, other = (Distribution(e.logits_after(tokens), vocabulary) for e in (llama, genai))
        require(np.abs(one.chances - other.chances).max() < 0.1, "the peers' answers differ")
    print(f"Ready: llama.cpp ({llama.describe()}), onnxruntime-genai ({genai.describe()})")


if __name__ == "__main__":
    main()
