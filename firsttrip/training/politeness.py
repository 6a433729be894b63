"""Rebuild the politeness SVM from the outer quartiles of the Stanford corpus."""

from collections.abc import Sequence

from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict
from sklearn.svm import LinearSVC

from firsttrip.social.politeness import PolitenessModel, features
from firsttrip.training.corpora.politeness import Request

_RAREST_WORD = 10  # requests that a unigram must stand in, as in the corpus's paper


def fit(requests: Sequence[Request]) -> PolitenessModel:
    outer = [request for request in requests if request.polite is not None]
    polite = [request.polite for request in outer]
    counter = CountVectorizer(analyzer=features, min_df=_RAREST_WORD, binary=True)
    table = counter.fit_transform([request.text for request in outer])
    svm = LinearSVC(C=0.01, random_state=0)
    # Platt's scaling, on margins of requests that the SVM had not seen.
    margins = cross_val_predict(svm, table, polite, cv=5, method="decision_function")
    platt = LogisticRegression().fit(margins[:, None], polite)
    svm.fit(table, polite)
    slope = platt.coef_[0, 0]
    weights = zip(counter.get_feature_names_out(), (slope * svm.coef_[0]).round(4).tolist(), strict=True)
    return PolitenessModel(round(float(slope * svm.intercept_[0] + platt.intercept_[0]), 4), dict(weights))
