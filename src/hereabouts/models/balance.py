"""Rescaling a block's channels so that it loses little to int8. In exact arithmetic, it computes what it did before.

A few channels of a layer norm's output are many times as wide as the rest, and would take all of int8's steps. Each
channel is centred and partly evened out in the norm, and the weights that read it make up for that. The method is
SmoothQuant's (Xiao et al., arXiv:2211.10438).
"""

from dataclasses import replace

import numpy as np

from hereabouts.models.graph import Floats, Linear
from hereabouts.models.transformer import Block, Norm

EVENNESS = 0.5  # From 0 to 1. The more even the inputs are made, the less even the weights.
NARROWEST = 0.3  # Added to each width, in median widths: a channel that was quiet when measured may not stay so.


def balance(block: Block, ranges: Floats) -> Block:
    """`ranges` (2, 2, width) has the low and the high outputs of the block's two norms. Nothing is clipped to them."""
    attention, feed_forward = block.attention, block.feed_forward
    projections = [attention.query, attention.key, attention.value]
    first, (query, key, value) = _balance(block.attention_norm, projections, *ranges[0])
    second, (up,) = _balance(block.feed_forward_norm, [feed_forward.up], *ranges[1])
    return Block(first, replace(attention, query=query, key=key, value=value), second, replace(feed_forward, up=up))


def _balance(norm: Norm, readers: list[Linear], low: Floats, high: Floats) -> tuple[Norm, list[Linear]]:
    centre, width = (high + low) / 2, high - low
    unit = (width + NARROWEST * np.median(width)) ** EVENNESS
    return replace(norm, gain=norm.gain / unit, bias=(norm.bias - centre) / unit), [
        replace(reader, weight=reader.weight * unit, bias=reader.bias + reader.weight @ centre) for reader in readers
    ]
