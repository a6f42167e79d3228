"""A Llama, conditioned as for the fused layout, in the portable one."""

from pathlib import Path
from typing import Any

from ..arrays import Floats
from ..models.llama import Layer, Shape
from ..torch_llama import TorchLlama
from .writer import Rotated, write_graph


def write_llama(
    folder: Path, shape: Shape, layers: list[Layer], final_projection: Floats, embeddings: Floats
) -> dict[str, Any]:
    llama = TorchLlama(shape, layers, for_npu=True)
    network = Rotated(llama, None, final_projection.T)
    return write_graph(folder, network, llama.causal, embeddings, shape.kv_heads)
