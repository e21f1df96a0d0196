"""Whisper's published weights, of any size, as an int8 CTranslate2 model. Its own converter would need PyTorch."""

import json
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec  # type: ignore[import-untyped]
from numpy.typing import NDArray
from safetensors import safe_open

from hereabouts.models.whisper import CONFIG, GENERATION, TOKENIZER, WEIGHTS

Tensors = Callable[[str], NDArray[np.float32]]


def build(published: Path, built: Path) -> None:
    """Fills `built` with all that faster-whisper looks for, so that it has no reason to use the network."""
    config, generation, tokenizer = (json.loads((published / n).read_bytes()) for n in (CONFIG, GENERATION, TOKENIZER))
    spec = WhisperSpec(*(config[f"{s}_{n}"] for s in ("encoder", "decoder") for n in ("layers", "attention_heads")))
    with safe_open(published / WEIGHTS, "numpy") as weights:
        _encoder(spec.encoder, lambda name: weights.get_tensor(f"model.encoder.{name}"))
        _decoder(spec.decoder, lambda name: weights.get_tensor(f"model.decoder.{name}"))
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.alignment_heads = generation["alignment_heads"]
    spec.config.lang_ids = sorted(generation["lang_to_id"].values())
    ids = tokenizer["model"]["vocab"] | {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    spec.register_vocabulary(sorted(ids, key=ids.__getitem__))
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(built))
    shutil.copyfile(published / TOKENIZER, built / TOKENIZER)


def _encoder(spec: Any, tensor: Tensors) -> None:
    _linear(spec.conv1, tensor, "conv1")
    _linear(spec.conv2, tensor, "conv2")
    _stack(spec, tensor)


def _decoder(spec: Any, tensor: Tensors) -> None:
    spec.embeddings.weight = spec.projection.weight = tensor("embed_tokens.weight")
    _stack(spec, tensor)
    for number, layer in enumerate(spec.layer):
        name = f"layers.{number}.encoder_attn"
        _norm(layer.attention.layer_norm, tensor, f"{name}_layer_norm")
        _linear(layer.attention.linear[0], tensor, f"{name}.q_proj")
        _linear(layer.attention.linear[1], tensor, f"{name}.k_proj", f"{name}.v_proj")
        _linear(layer.attention.linear[2], tensor, f"{name}.out_proj")


def _stack(spec: Any, tensor: Tensors) -> None:
    spec.position_encodings.encodings = tensor("embed_positions.weight")
    _norm(spec.layer_norm, tensor, "layer_norm")
    for number, layer in enumerate(spec.layer):
        name = f"layers.{number}"
        _norm(layer.self_attention.layer_norm, tensor, f"{name}.self_attn_layer_norm")
        _linear(layer.self_attention.linear[0], tensor, *(f"{name}.self_attn.{part}_proj" for part in "qkv"))
        _linear(layer.self_attention.linear[1], tensor, f"{name}.self_attn.out_proj")
        _norm(layer.ffn.layer_norm, tensor, f"{name}.final_layer_norm")
        _linear(layer.ffn.linear_0, tensor, f"{name}.fc1")
        _linear(layer.ffn.linear_1, tensor, f"{name}.fc2")


def _linear(spec: Any, tensor: Tensors, *names: str) -> None:
    """Fuses layers that share their input. Whisper's keys have no bias."""
    spec.weight = np.concatenate([tensor(f"{name}.weight") for name in names])
    zeros = np.zeros(len(spec.weight) // len(names), np.float32)
    spec.bias = np.concatenate([zeros if name.endswith("k_proj") else tensor(f"{name}.bias") for name in names])


def _norm(spec: Any, tensor: Tensors, name: str) -> None:
    spec.gamma, spec.beta = tensor(f"{name}.weight"), tensor(f"{name}.bias")
