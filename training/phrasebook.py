"""A linear classifier over words and word pairs. It errs in other ways than the encoder, so the two vote."""

import data
import numpy as np
from network import rounded
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from rollfor.referee.words import grams, split_words


def fit_phrasebook(examples: list[data.Example]) -> dict[str, np.ndarray]:
    rows = [row for row in examples if row.label]
    counter = TfidfVectorizer(analyzer=lambda text: grams(split_words(text)), min_df=2)
    features = counter.fit_transform([row.text for row in rows])
    fitted = LogisticRegression(alpha=0.1, max_iter=300).fit(features, [row.label for row in rows])
    return rounded("phrasebook", fitted.coef_.T) | {
        "phrasebook.bias": fitted.intercept_.astype(np.float32),
        "phrasebook.rarity": counter.idf_.astype(np.float32),
        "phrasebook.grams": np.frombuffer("\n".join(counter.get_feature_names_out()).encode(), np.uint8),
    }
