"""The encoder and its heads in PyTorch, and their export to the file that rollfor ships."""

from pathlib import Path

import numpy as np
import torch
from torch import nn
from transformers import AutoModel, AutoTokenizer

from rollfor.referee.encoder import APPROACHES, MOST_PIECES, WORD_STEPS
from rollfor.referee.words import CLOSING, OPENING, UNKNOWN, encode, split_words

# The heads read a unit vector, whose parts are small. Export folds this factor into their weights.
HEAD_GAIN = 10.0
EXPERIENCE_WIDTH = 768  # The teacher's width, so that the student can copy its vectors.
_LAYER_PARTS = {
    "query": "attention.self.query",
    "key": "attention.self.key",
    "value": "attention.self.value",
    "attended": "attention.output.dense",
    "widen": "intermediate.dense",
    "narrow": "output.dense",
}
_LAYER_NORMS = {"attended_norm": "attention.output.LayerNorm", "output_norm": "output.LayerNorm"}


class Network(nn.Module):
    def __init__(self, pretrained: str, labels: list[str]):
        super().__init__()
        self.labels = labels
        self.body = AutoModel.from_pretrained(pretrained, attention_probs_dropout_prob=0.0)
        self.body.embeddings.requires_grad_(False)
        tokenizer = AutoTokenizer.from_pretrained(pretrained)
        pieces = sorted(tokenizer.get_vocab().items())
        self.vocabulary = {
            UNKNOWN: tokenizer.unk_token_id,
            OPENING: tokenizer.cls_token_id,
            CLOSING: tokenizer.sep_token_id,
        } | {piece: index for piece, index in pieces if piece.isascii() and not piece.startswith("[")}
        self.padding = tokenizer.pad_token_id
        width = self.body.config.hidden_size
        sizes = {"label": len(labels), "approach": len(APPROACHES), "spoken": 2}
        self.heads = nn.ModuleDict({name: nn.Linear(width, size) for name, size in sizes.items()})
        for name, size in (("meaning", width), ("experience", EXPERIENCE_WIDTH)):
            self.heads[name] = nn.Linear(width, size)
            nn.init.eye_(self.heads[name].weight)
            nn.init.zeros_(self.heads[name].bias)
        self.steps = nn.Linear(width, len(WORD_STEPS))

    def forward(self, texts: list[str]) -> dict:
        encoded = [encode(split_words(text), self.vocabulary, MOST_PIECES) for text in texts]
        ids = padded([pieces for pieces, _ in encoded], self.padding)
        mask = ids != self.padding
        with torch.autocast("cpu"):
            states = self.body(input_ids=ids, attention_mask=mask).last_hidden_state.float()
        whole = nn.functional.normalize((states * mask[..., None]).sum(1))
        outputs = {name: head(whole * HEAD_GAIN) for name, head in self.heads.items()}
        return outputs | {"whole": whole, "steps": self.steps(states), "owners": [row for _, row in encoded]}

    @torch.no_grad()
    def predict(self, texts: list[str], *heads: str) -> list[torch.Tensor]:
        self.eval()
        order = torch.tensor([len(text) for text in texts]).argsort()
        batches = [self([texts[index] for index in batch]) for batch in order.split(64)]
        return [torch.cat([batch[head] for batch in batches])[order.argsort()] for head in heads]

    @torch.no_grad()
    def export(self, path: Path) -> None:
        arrays = {
            "vocabulary": np.frombuffer("\n".join(self.vocabulary).encode(), np.uint8),
            "labels": np.array(self.labels),
            "layers": np.array(len(self.body.encoder.layer)),
        }

        def matrix(name, weight, bias=None):
            scale = weight.abs().amax(1).clamp_min(1e-8) / 127
            arrays[name] = (weight / scale[:, None]).round().to(torch.int8).numpy()
            arrays[f"{name}.scale"] = scale.numpy()
            if bias is not None:
                arrays[f"{name}.bias"] = bias.numpy()

        def norm(name, module):
            arrays[name], arrays[f"{name}.bias"] = module.weight.numpy(), module.bias.numpy()

        inputs = self.body.embeddings
        matrix("pieces", inputs.word_embeddings.weight[list(self.vocabulary.values())])
        matrix(
            "positions",
            inputs.position_embeddings.weight[:MOST_PIECES] + inputs.token_type_embeddings.weight[0],
        )
        norm("input_norm", inputs.LayerNorm)
        for number, layer in enumerate(self.body.encoder.layer):
            for name, place in _LAYER_PARTS.items():
                matrix(f"{number}.{name}", layer.get_submodule(place).weight, layer.get_submodule(place).bias)
            for name, place in _LAYER_NORMS.items():
                norm(f"{number}.{name}", layer.get_submodule(place))
        for name, head in self.heads.items():
            matrix(name, head.weight * HEAD_GAIN, head.bias)
        matrix("steps", self.steps.weight, self.steps.bias)
        np.savez(path, **arrays)


def padded(rows: list[list[int]], filler: int) -> torch.Tensor:
    return nn.utils.rnn.pad_sequence(list(map(torch.tensor, rows)), batch_first=True, padding_value=filler)
