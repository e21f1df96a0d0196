"""SigLIP 2's two towers as ONNX graphs, from its published weights (Tschannen et al., arXiv:2502.14786)."""

import json
import shutil
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from safetensors import safe_open

from hereabouts.models import siglip_files as files
from hereabouts.models.balance import balance
from hereabouts.models.graph import Floats, Graph, Linear, quantize
from hereabouts.models.runtime import convert
from hereabouts.models.siglip_files import DIM, MAX_TOKENS
from hereabouts.models.transformer import (
    Attention,
    Block,
    FeedForward,
    Norm,
    add_feed_forward,
    encode,
    normalize,
    pool,
)

# The published config.json leaves these to the defaults of the "base" size.
LAYERS = 12
HEADS = 12
EPSILON = 1e-6

# What the picture tower's layer norms put out, (LAYERS, 2 norms, low and high, DIM). `bench.reference_ranges` makes it.
RANGES = Path(__file__).with_name("siglip_ranges.npy")

TABLE_GROUP_SIZE = 32  # A few columns are 20 times the rest. With one scale a row, some texts fall to cosine 0.997.
TABLE_ROWS_AT_ONCE = 8000  # More is no faster, and the whole table would take gigabytes to round.


class Weights:
    """The published tensors under one prefix, read when asked for."""

    def __init__(self, published: Path, prefix: str) -> None:
        self.preprocessing = json.loads((published / files.PREPROCESSING).read_bytes())
        self._path = published / files.WEIGHTS
        self._prefix = prefix

    def tensor(self, name: str, rows: slice = slice(None)) -> Floats:
        # Opened each time, because pages of a mapping that stays open count as the process's memory.
        with safe_open(self._path, "numpy") as tensors:
            tensor: Floats = tensors.get_slice(f"{self._prefix}.{name}")[rows]
        return tensor

    def row_count(self, name: str) -> int:
        with safe_open(self._path, "numpy") as tensors:
            return int(tensors.get_slice(f"{self._prefix}.{name}").get_shape()[0])

    def linear(self, name: str) -> Linear:
        return Linear(self.tensor(f"{name}.weight"), self.tensor(f"{name}.bias"))

    def norm(self, name: str) -> Norm:
        return Norm(self.tensor(f"{name}.weight"), self.tensor(f"{name}.bias"), EPSILON)

    def feed_forward(self, name: str) -> FeedForward:
        return FeedForward(self.linear(f"{name}.fc1"), self.linear(f"{name}.fc2"))

    def blocks(self) -> Iterator[Block]:
        for index in range(LAYERS):
            name = f"encoder.layers.{index}"
            query, key, value, out = (self.linear(f"{name}.self_attn.{part}_proj") for part in ("q", "k", "v", "out"))
            yield Block(
                self.norm(f"{name}.layer_norm1"),
                Attention(query, key, value, out, HEADS),
                self.norm(f"{name}.layer_norm2"),
                self.feed_forward(f"{name}.mlp"),
            )


def build(published: Path, built: Path) -> None:
    """Writes all that the encoders need into `built`, from the folder of published files."""
    text = Weights(published, "text_model")
    _write_token_table(text, built / files.TOKEN_TABLE)
    graph = built / "graph.onnx"
    _write_text_tower(text, graph)
    convert(graph, built / files.TEXT_TOWER)
    write_picture_tower(Weights(published, "vision_model"), graph)
    convert(graph, built / files.PICTURE_TOWER)
    graph.unlink()
    shutil.copyfile(published / files.TOKENIZER, built / files.TOKENIZER)


def write_picture_tower(weights: Weights, path: Path, *, exact: bool = False) -> None:
    """uint8 RGB pictures (batch, side, side, 3) to embeddings (batch, DIM)."""
    config = weights.preprocessing
    side = config["size"]["height"]
    graph = Graph(np.uint8, (side, side, 3), exact=exact)

    # The patches do not overlap, so their convolution is a matrix product, which takes in the scaling of pixels.
    patches = weights.linear("embeddings.patch_embedding")
    patch_side = patches.weight.shape[-1]
    across = side // patch_side
    kernel = patches.weight.transpose(0, 2, 3, 1) / np.array(config["image_std"], np.float32)
    bias = patches.bias - (kernel * np.array(config["image_mean"], np.float32)).sum(axis=(1, 2, 3))
    x = graph.reshape(graph.input, 0, across, patch_side, across, patch_side * 3)
    x = graph.reshape(graph.op("Transpose", x, perm=[0, 1, 3, 2, 4]), 0, across * across, patch_side**2 * 3)
    x = graph.op("MatMul", graph.to_float(x), kernel.reshape(DIM, -1).T * np.float32(config["rescale_factor"]))
    x = graph.op("Add", x, bias + weights.tensor("embeddings.position_embedding.weight"))

    for index, block in enumerate(weights.blocks()):
        if index == 0:  # Rounding costs more in this one layer than in any other.
            up = replace(block.feed_forward.up, floating=True)
            block = replace(block, feed_forward=replace(block.feed_forward, up=up))
        x = encode(graph, x, block if exact else balance(block, np.load(RANGES)[index].astype(np.float32)))

    fused = (np.split(weights.tensor(f"head.attention.in_proj_{part}"), 3) for part in ("weight", "bias"))
    query, key, value = map(Linear, *fused)
    attention = Attention(query, key, value, weights.linear("head.attention.out_proj"), HEADS)
    x = normalize(graph, x, weights.norm("post_layernorm"))
    x = pool(graph, x, weights.tensor("head.probe").ravel(), attention)
    x = add_feed_forward(graph, x, weights.norm("head.layernorm"), weights.feed_forward("head.mlp"))
    graph.save(graph.reshape(x, 0, DIM), (DIM,), path)


def _write_text_tower(weights: Weights, path: Path) -> None:
    """Rows of the token table (batch, MAX_TOKENS, DIM) to embeddings (batch, DIM)."""
    graph = Graph(np.float32, (MAX_TOKENS, DIM))
    x = graph.op("Add", graph.input, weights.tensor("embeddings.position_embedding.weight"))
    for index, block in enumerate(weights.blocks()):
        x = encode(graph, x, block, only=MAX_TOKENS - 1 if index == LAYERS - 1 else None)
    x = graph.linear(normalize(graph, x, weights.norm("final_layer_norm")), weights.linear("head"))
    graph.save(graph.reshape(x, 0, DIM), (DIM,), path)


def _write_token_table(weights: Weights, path: Path) -> None:
    name = "embeddings.token_embedding.weight"
    count = weights.row_count(name)
    groups = DIM // TABLE_GROUP_SIZE
    table = np.empty(count, [("steps", "i1", (groups, TABLE_GROUP_SIZE)), ("scales", "<f2", (groups, 1))])
    for start in range(0, count, TABLE_ROWS_AT_ONCE):
        rows = slice(start, min(start + TABLE_ROWS_AT_ONCE, count))
        table["steps"][rows], table["scales"][rows] = quantize(weights.tensor(name, rows), TABLE_GROUP_SIZE)
    np.save(path, table)
