"""The `fused` layout: three graphs over one file of INT8 weights.

All take turned embeddings and return turned hidden states. `model.onnx` uses only ONNX Runtime's
operators, and so does `model.half.onnx`, whose attention is in 16 bits for GPUs. `model.tree.onnx`
uses the runtime's, which read the weights in place and attend over the token tree. The built-in
executor needs no graph: it follows the manifest's description of the layers.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from onnx import TensorProto

from .arrays import PANEL, Floats, quantise_in_pairs
from .conditioning import factors_of
from .graph_builder import GraphBuilder, store
from .llama import MATRICES, Layer, Shape
from .table_file import TableFile

GRAPHS = {"standard": "model.onnx", "half": "model.half.onnx", "tree": "model.tree.onnx"}


@dataclass(frozen=True)
class Matrix:
    panels: TensorProto
    scales: TensorProto
    outputs: int
    inputs: int

    def description(self) -> dict[str, Any]:
        return {"table": self.panels.name, "format": "int8", "outputs": self.outputs}


class FusedWriter:
    def __init__(self, folder: Path, shape: Shape, final_turn: Floats) -> None:
        self._folder = folder
        self._shape = shape
        self._file = TableFile(folder / "weights.bin")
        cos, sin = shape.rotary_tables()
        self._rotary = store(self._file, "cos", cos), store(self._file, "sin", sin)
        self._final_turn = store(self._file, "final_turn", final_turn)
        self._layers: list[dict[str, list[Matrix]]] = []

    def add_layer(self, layer: Layer) -> None:
        prefix = f"layer{len(self._layers)}"
        self._layers.append(
            {
                name: [
                    self._store(f"{prefix}.{name}{'.outer' * place}", factor)
                    for place, factor in enumerate(factors_of(layer, name))
                ]
                for name in MATRICES
            }
        )

    def finish(self) -> dict[str, Any]:
        """Returns its entries of the manifest."""
        self._standard_graph(TensorProto.FLOAT).save(self._folder / GRAPHS["standard"])
        self._standard_graph(TensorProto.FLOAT16).save(self._folder / GRAPHS["half"])
        self._tree_graph().save(self._folder / GRAPHS["tree"])
        layers = [
            {name: [factor.description() for factor in factors] for name, factors in layer.items()}
            for layer in self._layers
        ]
        decoder = {"kind": "llama", "epsilon": self._shape.epsilon, "layers": layers}
        return {
            "layout": "fused",
            "graphs": GRAPHS,
            "decoder": decoder,
            "tables": self._file.places,
        }

    def _store(self, name: str, matrix: Floats) -> Matrix:
        rounded = quantise_in_pairs(matrix)
        outputs, inputs = rounded.values.shape
        panels = store(self._file, name, rounded.panels())
        scales = store(self._file, f"{name}.scales", rounded.panel_scales())
        return Matrix(panels, scales, outputs, inputs)

    def _tree_graph(self) -> GraphBuilder:
        graph, shape = GraphBuilder(), self._shape

        plain, normalised, gated = range(3)

        def project(factors: list[Matrix], rows: str, *residual: str, prepare: int) -> str:
            *inner, matrix = factors
            if inner:
                rows, prepare = project(inner, rows, prepare=prepare), plain
            weights = graph.use(matrix.panels), graph.use(matrix.scales)
            return graph.add(
                "edge_compose.Project",
                *(rows, *weights, *residual),
                columns=matrix.outputs,
                prepare=prepare,
                epsilon=shape.epsilon,
            )

        rotary = [graph.use(table) for table in self._rotary]
        stream = graph.input("embeddings", ["rows", shape.hidden])
        for index, layer in enumerate(self._layers):
            qkv = project(layer["qkv"], stream, prepare=normalised)
            attended = graph.add("edge_compose.TreeAttention", qkv, *rotary, layer=index)
            stream = project(layer["output"], attended, stream, prepare=plain)
            gate_up = project(layer["gate_up"], stream, prepare=normalised)
            stream = project(layer["down"], gate_up, stream, prepare=gated)
        graph.add(
            "edge_compose.FinalNorm",
            *(stream, graph.use(self._final_turn)),
            outputs=[graph.output("hidden", ["rows", shape.hidden])],
            epsilon=shape.epsilon,
        )
        return graph

    def _standard_graph(self, cache_type: int) -> GraphBuilder:
        graph, shape = GraphBuilder(), self._shape
        gain = graph.constant(np.ones(shape.hidden), np.float32)

        def normalise(rows: str) -> str:
            return graph.add("SimplifiedLayerNormalization", rows, gain, epsilon=shape.epsilon)

        def cast(rows: str, to: int) -> str:
            return rows if cache_type == TensorProto.FLOAT else graph.add("Cast", rows, to=to)

        rotary = [cast(graph.use(table), cache_type) for table in self._rotary]
        stream = graph.input("embeddings", [1, "rows", shape.hidden])
        lengths = [
            graph.input("last_position", [1], TensorProto.INT32),
            graph.input("length", [1], TensorProto.INT32),
        ]
        hidden = graph.output("hidden", [1, "rows", shape.hidden])
        for index, layer in enumerate(self._layers):
            groups = layer["output"][0].inputs // shape.group_width
            cache: list[int | str] = [1, groups, "positions", shape.head_size]
            parts = f"{index}.key", f"{index}.value"
            past = [graph.input(f"past.{part}", cache, cache_type) for part in parts]
            present = [graph.output(f"present.{part}", cache, cache_type) for part in parts]
            qkv = cast(_multiply(graph, normalise(stream), layer["qkv"]), cache_type)
            attended = graph.add(
                "com.microsoft.GroupQueryAttention",
                *(qkv, "", "", *past, *lengths, *rotary),
                outputs=["", *present],
                num_heads=groups * shape.group_width // shape.head_size,
                kv_num_heads=groups,
                do_rotary=1,
            )
            attended = cast(attended, TensorProto.FLOAT)
            stream = graph.add("Add", stream, _multiply(graph, attended, layer["output"]))
            gate_up = _multiply(graph, normalise(stream), layer["gate_up"])
            gate, up = f"gate{index}", f"up{index}"
            graph.add("Split", gate_up, outputs=[gate, up], axis=-1, num_outputs=2)
            active = graph.add("Mul", graph.add("Mul", gate, graph.add("Sigmoid", gate)), up)
            stream = graph.add("Add", stream, _multiply(graph, active, layer["down"]))
        turn = graph.add("Transpose", graph.use(self._final_turn))
        graph.add("MatMul", normalise(stream), turn, outputs=[hidden])
        return graph


def _multiply(graph: GraphBuilder, rows: str, factors: list[Matrix]) -> str:
    """MatMulNBits, behind nodes that unpack the panels. ONNX Runtime folds those at load."""
    *inner, matrix = factors
    if inner:
        rows = _multiply(graph, rows, inner)
    blocks = -(-matrix.inputs // PANEL)
    unpadded = graph.constant([0]), graph.constant([matrix.outputs])
    weights = graph.add("Transpose", graph.use(matrix.panels), perm=[0, 2, 1, 3])
    weights = graph.add("Reshape", weights, graph.constant([-1, blocks, PANEL]))
    weights = graph.add("Cast", graph.add("Slice", weights, *unpadded), to=TensorProto.UINT8)
    weights = graph.add("BitwiseXor", weights, graph.constant(128, np.uint8))
    scales = graph.add("Slice", graph.use(matrix.scales), *unpadded)
    scales = graph.add("Reshape", scales, graph.constant([-1, 1]))
    scales = graph.add("Expand", scales, graph.constant([matrix.outputs, blocks]))
    return graph.add(
        "com.microsoft.MatMulNBits",
        *(rows, weights, scales),
        K=matrix.inputs,
        N=matrix.outputs,
        bits=8,
        block_size=PANEL,
        accuracy_level=4,
    )
