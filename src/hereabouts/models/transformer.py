"""The parts that transformer networks share. Tokens are (batch, tokens, width) throughout."""

from dataclasses import dataclass, replace

import numpy as np

from hereabouts.models.graph import Floats, Graph, Linear


@dataclass(frozen=True, slots=True)
class Norm:
    """Layer normalisation over the last axis."""

    gain: Floats
    bias: Floats
    epsilon: float


@dataclass(frozen=True, slots=True)
class Attention:
    query: Linear
    key: Linear
    value: Linear
    out: Linear
    heads: int


@dataclass(frozen=True, slots=True)
class FeedForward:
    """Two layers with the tanh form of GELU between them."""

    up: Linear
    down: Linear


@dataclass(frozen=True, slots=True)
class Block:
    """An encoder layer that normalises before each of its two halves."""

    attention_norm: Norm
    attention: Attention
    feed_forward_norm: Norm
    feed_forward: FeedForward


def normalize(graph: Graph, x: str, norm: Norm) -> str:
    return graph.op("LayerNormalization", x, norm.gain, norm.bias, epsilon=norm.epsilon)


def attend(graph: Graph, askers: str, tokens: str, layer: Attention) -> str:
    """What each of `askers` gathers from `tokens`."""
    head_width = len(layer.query.bias) // layer.heads
    scale = np.float32(head_width**-0.5)

    def by_head(x: str, projection: Linear) -> str:
        heads = graph.reshape(graph.to_short_float(graph.linear(x, projection)), 0, 0, layer.heads, head_width)
        return graph.op("Transpose", heads, perm=[0, 2, 1, 3])

    queries = by_head(askers, replace(layer.query, weight=layer.query.weight * scale, bias=layer.query.bias * scale))
    # Two transposes, because OpenVINO fuses these into its attention kernel, and runs their product as a copy.
    keys = graph.op("Transpose", by_head(tokens, layer.key), perm=[0, 1, 3, 2])
    values = by_head(tokens, layer.value)
    shares = graph.op("Softmax", graph.op("MatMul", queries, keys), axis=3)
    gathered = graph.op("Transpose", graph.op("MatMul", shares, values), perm=[0, 2, 1, 3])
    return graph.linear(graph.to_float(graph.reshape(gathered, 0, 0, layer.heads * head_width)), layer.out)


def add_feed_forward(graph: Graph, x: str, norm: Norm, layer: FeedForward) -> str:
    hidden = graph.op("Gelu", graph.linear(normalize(graph, x, norm), layer.up), approximate="tanh")
    return graph.op("Add", x, graph.linear(hidden, layer.down))


def encode(graph: Graph, x: str, block: Block, *, only: int | None = None) -> str:
    """Runs one block. With `only`, computes that token's output alone, as (batch, 1, width)."""
    askers = tokens = normalize(graph, x, block.attention_norm)
    if only is not None:
        x, askers = (graph.slice(value, 1, only, only + 1) for value in (x, tokens))
    x = graph.op("Add", x, attend(graph, askers, tokens, block.attention))
    return add_feed_forward(graph, x, block.feed_forward_norm, block.feed_forward)


def pool(graph: Graph, tokens: str, probe: Floats, layer: Attention) -> str:
    """What one learned token, `probe` (width,), gathers from `tokens`, as (batch, 1, width).

    The query is a constant, so it is multiplied into the keys' weights, and the tokens are averaged before the
    values' weights are applied: no token is projected. The keys' bias shifts all scores alike and drops out.
    """
    width = len(probe)
    head_width = width // layer.heads
    query = (layer.query.weight @ probe + layer.query.bias).reshape(layer.heads, 1, head_width)
    scorers = query @ layer.key.weight.reshape(layer.heads, head_width, width) * np.float32(head_width**-0.5)
    scores = graph.op("Transpose", graph.op("MatMul", tokens, scorers[:, 0].T), perm=[0, 2, 1])
    averages = graph.op("MatMul", graph.op("Softmax", scores, axis=2), tokens)
    to_values = layer.value.weight.reshape(layer.heads, head_width, width).transpose(0, 2, 1)
    values = graph.op("MatMul", graph.reshape(averages, 0, layer.heads, 1, width), to_values)
    return graph.linear(graph.op("Add", graph.reshape(values, 0, 1, width), layer.value.bias), layer.out)
