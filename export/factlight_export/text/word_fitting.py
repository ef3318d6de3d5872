"""Fits the screen's word model: logistic regression on TF-IDF."""

from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from factlight_export.ngram_features import texts_per_bucket, tf_idf
from factlight_export.text.dataset import Article, is_ordinary
from factlight_server.stages.screen.word_model import WordModel, word_counts

_MIN_ARTICLES = 3
# At full weight, a file of real rows alone teaches that its topics are real.
_ORDINARY_WEIGHT = 0.25


def fit_word_model(articles: Sequence[Article], weights: dict[str, float]) -> WordModel:
    texts = [word_counts(article.title, article.text) for article in articles]
    seen_in = texts_per_bucket(texts)
    rarity = np.where(seen_in >= _MIN_ARTICLES, 1 + np.log(len(articles) / (1 + seen_in)), 0).astype(np.float32)
    shares = np.where(is_ordinary(articles), _ORDINARY_WEIGHT, [weights.get(one.group, 1) for one in articles])
    fitted = LogisticRegression(C=8, solver="liblinear", random_state=0)
    fitted.fit(tf_idf(texts, rarity), [article.fake for article in articles], shares)
    return WordModel(rarity, fitted.coef_[0].astype(np.float32))
