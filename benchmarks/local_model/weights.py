"""Fetch a SmolLM2 or SmolLM3 model and write it as a GGUF file, for llama.cpp or Ollama.

Its makers publish safetensors. They are read here with NumPy alone, so nothing needs PyTorch.

    python -m benchmarks.local_model.weights HuggingFaceTB/SmolLM3-3B smollm3.gguf
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import gguf
import numpy as np
from huggingface_hub import snapshot_download
from numpy.typing import NDArray

Weights = NDArray[np.float32]
_FILES = ["config.json", "model*.safetensors", "tokenizer*.json", "chat_template.jinja"]


class Family(NamedTuple):
    pre_tokenizer: str
    packing: str  # eight bits a weight, or four for a model that is slow on a CPU


_FAMILIES = {"llama": Family("smollm", "Q8_0"), "smollm3": Family("llama-bpe", "Q4_0")}


def fetch_as_gguf(repository: str, target: Path) -> None:
    folder = Path(snapshot_download(repository, allow_patterns=_FILES))
    config = _json(folder / "config.json")
    unfinished = target.with_suffix(".part")
    writer = gguf.GGUFWriter(unfinished, config["model_type"])
    writer.add_name(repository)
    _add_shape(writer, config)
    _add_tokenizer(writer, folder, config)
    for path in sorted(folder.glob("model*.safetensors")):
        _add_tensors(writer, path, config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    unfinished.replace(target)


def _json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def _add_shape(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_file_type(gguf.LlamaFileType[f"MOSTLY_{_FAMILIES[config['model_type']].packing}"])
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    writer.add_vocab_size(config["vocab_size"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])


def _add_tokenizer(writer: gguf.GGUFWriter, folder: Path, config: dict[str, Any]) -> None:
    tokenizer = _json(folder / "tokenizer.json")
    vocabulary, merges = tokenizer["model"]["vocab"], tokenizer["model"]["merges"]
    special = {token["content"] for token in tokenizer["added_tokens"] if token["special"]}
    vocabulary |= {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    tokens = sorted(vocabulary, key=vocabulary.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(_FAMILIES[config["model_type"]].pre_tokenizer)
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens]
    )
    writer.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    template = _json(folder / "tokenizer_config.json").get("chat_template")
    writer.add_chat_template(template or (folder / "chat_template.jinja").read_text("utf-8"))


def _add_tensors(writer: gguf.GGUFWriter, path: Path, config: dict[str, Any]) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    packing = gguf.GGMLQuantizationType[_FAMILIES[config["model_type"]].packing]
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for name, weights in _tensors(path):
        if count := heads.get(name.split(".")[-2]):
            weights = _interleaved(weights, count)
        known = names.get_name(name, try_suffixes=(".weight",))
        assert known, f"llama.cpp has no place for the tensor {name}"
        if weights.ndim == 1:
            writer.add_tensor(known, weights)
        else:
            writer.add_tensor(known, gguf.quantize(weights, packing), raw_dtype=packing)


def _tensors(path: Path) -> Iterator[tuple[str, Weights]]:
    """NumPy has no bfloat16, but one is the upper half of a float32."""
    stored = np.memmap(path, mode="r")
    start = 8 + int.from_bytes(stored[:8].tobytes(), "little")
    for name, entry in json.loads(stored[8:start].tobytes()).items():
        if name != "__metadata__":
            assert entry["dtype"] == "BF16", f"{name} is {entry['dtype']}, not bfloat16"
            first, last = (start + offset for offset in entry["data_offsets"])
            halves = np.array(stored[first:last]).view(np.uint16).astype(np.uint32)
            yield name, (halves << 16).view(np.float32).reshape(entry["shape"])


def _interleaved(weights: Weights, heads: int) -> Weights:
    """Transformers rotates the two halves of a head; llama.cpp rotates neighbouring rows."""
    halves = weights.reshape(heads, 2, -1, weights.shape[1])
    return halves.transpose(0, 2, 1, 3).reshape(weights.shape)


if __name__ == "__main__":
    fetch_as_gguf(sys.argv[1], Path(sys.argv[2]))
