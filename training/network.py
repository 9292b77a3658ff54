"""The encoder and its heads in PyTorch, and their export to the file that rollfor ships."""

import numpy as np
import torch
from torch import nn
from transformers import AutoModel, AutoTokenizer

from rollfor.referee.encoder import APPROACHES, MARKS, MOST_PIECES
from rollfor.referee.words import CLOSING, OPENING, UNKNOWN, encode, split_words

PRETRAINED = "sentence-transformers/all-MiniLM-L6-v2"
# The heads read a unit vector, whose parts are small. Export folds this factor into their weights.
HEAD_GAIN = 10.0
_ROW = 48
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
    def __init__(self, labels: list[str]):
        super().__init__()
        self.labels = labels
        # On a CPU, plain attention without dropout trains about twice as fast.
        self.body = AutoModel.from_pretrained(
            PRETRAINED, attn_implementation="eager", attention_probs_dropout_prob=0.0
        )
        self.body.embeddings.requires_grad_(False)
        tokenizer = AutoTokenizer.from_pretrained(PRETRAINED)
        pieces = sorted(tokenizer.get_vocab().items())
        self.vocabulary = {
            UNKNOWN: tokenizer.unk_token_id,
            OPENING: tokenizer.cls_token_id,
            CLOSING: tokenizer.sep_token_id,
        } | {piece: index for piece, index in pieces if piece.isascii() and not piece.startswith("[")}
        width = self.body.config.hidden_size
        sizes = {"label": len(labels), "approach": len(APPROACHES), "spoken": 2}
        self.heads = nn.ModuleDict({name: nn.Linear(width, size) for name, size in sizes.items()})
        for name in ("meaning", "experience"):
            self.heads[name] = nn.Linear(width, width)
            nn.init.eye_(self.heads[name].weight)
            nn.init.zeros_(self.heads[name].bias)
        self.marks = nn.Linear(width, len(MARKS))

    def forward(self, texts: list[str]) -> dict:
        encoded = [encode(split_words(text), self.vocabulary, MOST_PIECES) for text in texts]
        ids, positions, text_of, places = _packed([pieces for pieces, _ in encoded])
        apart = (text_of[:, None, :, None] != text_of[:, None, None, :]) * -1e4
        states = self.body.embeddings(input_ids=ids, position_ids=positions)
        states = self.body.encoder(states, attention_mask=apart)[0].flatten(0, 1)[places]
        sums = torch.zeros(len(texts), states.shape[1]).index_add(0, text_of.flatten()[places], states)
        whole = nn.functional.normalize(sums)
        outputs = {name: head(whole * HEAD_GAIN) for name, head in self.heads.items()}
        return outputs | {"whole": whole, "marks": self.marks(states), "owners": [row for _, row in encoded]}

    @torch.no_grad()
    def predict(self, texts: list[str], *heads: str) -> list[torch.Tensor]:
        self.eval()
        batches = [self(texts[start : start + 64]) for start in range(0, len(texts), 64)]
        return [torch.cat([batch[head] for batch in batches]) for head in heads]

    @torch.no_grad()
    def arrays(self) -> dict[str, np.ndarray]:
        arrays = {
            "vocabulary": np.frombuffer("\n".join(self.vocabulary).encode(), np.uint8),
            "labels": np.array(self.labels),
            "layers": np.array(len(self.body.encoder.layer)),
        }

        def matrix(name, weight, bias=None):
            arrays.update(rounded(name, weight.detach().numpy()))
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
        matrix("marks", self.marks.weight, self.marks.bias)
        return arrays


def rounded(name: str, weight: np.ndarray) -> dict[str, np.ndarray]:
    """A matrix in 8 bits, with a scale for each row."""
    scale = (np.abs(weight).max(axis=1).clip(1e-8) / 127).astype(np.float32)
    return {name: (weight / scale[:, None]).round().astype(np.int8), f"{name}.scale": scale}


def _packed(texts: list[list[int]]) -> list[torch.Tensor]:
    """Texts laid end to end in rows, which wastes far less than padding each one.

    Gives each cell's piece, position and text (-1 for none), then the texts' cells in their own order.
    """
    width = max(_ROW, *map(len, texts))
    used: list[int] = []
    starts = [0] * len(texts)
    for index in sorted(range(len(texts)), key=lambda index: -len(texts[index])):
        row = next((row for row, count in enumerate(used) if count + len(texts[index]) <= width), len(used))
        used += [0] * (row == len(used))
        starts[index] = row * width + used[row]
        used[row] += len(texts[index])
    cells = [
        (starts[index] + position, piece, position, index)
        for index, text in enumerate(texts)
        for position, piece in enumerate(text)
    ]
    places, *columns = torch.tensor(cells).T
    grids = [
        torch.full((len(used) * width,), filler).index_put((places,), column).view(-1, width)
        for column, filler in zip(columns, (0, 0, -1), strict=True)
    ]
    return [*grids, places]
