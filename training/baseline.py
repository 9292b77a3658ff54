"""The best simple model, on the same examples: `python training/baseline.py`. The encoder must beat it.

It adds half the scores of a word and character n-gram classifier to those of a classifier over mean word
vectors, and could ship as a table of under 5 MB.
"""

import argparse
from pathlib import Path

import data
import numpy as np
from measure import SETS, rows_of, share
from network import Network
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import FunctionTransformer, Normalizer

from rollfor.referee.choice import not_checks
from rollfor.rules import load_ruleset


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("more", nargs="*", type=Path, help='more JSON Lines of {"action", "skill"}, for 5e')
    paths = [*parser.parse_args().more, SETS / "typed-5e.jsonl"]
    unwanted = (None, *not_checks(load_ruleset("5e")))
    rows = [row for row in data.examples() if row.label not in unwanted]
    texts, labels = [row.text for row in rows], [row.label for row in rows]

    grams = make_union(
        TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True),
        TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5), sublinear_tf=True, min_df=2),
    )
    by_grams = make_pipeline(grams, LogisticRegression(alpha=0.1, max_iter=500)).fit(texts, labels)
    words = TfidfVectorizer().fit(texts)
    (vectors,) = Network(["unused"]).predict(list(words.get_feature_names_out()), "whole")
    mean_vector = FunctionTransformer(lambda texts: words.transform(texts) @ vectors.numpy())
    by_words = make_pipeline(mean_vector, Normalizer(), LogisticRegression(alpha=0.1, max_iter=500))
    by_words.fit(texts, labels)

    for path in paths:
        actions, wanted = zip(*((row["action"], row["skill"].lower()) for row in rows_of(path)), strict=True)
        scores = by_words.decision_function(actions) + by_grams.decision_function(actions) / 2
        hits = by_grams.classes_[np.argsort(-scores)[:, :3]] == np.array(wanted)[:, None]
        print(f"{path.stem}: top-1 {share(list(hits[:, 0]))}, top-3 {share(list(hits.any(axis=1)))}")


if __name__ == "__main__":
    main()
