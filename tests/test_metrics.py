import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from loadbook.evaluation.metrics import percentage_error, scores


def test_metrics_match_scikit_learn_and_skip_missing_load():
    random = np.random.default_rng(0)
    actual = random.uniform(50, 150, 200)
    forecast = actual + random.normal(2, 10, 200)
    table = pd.DataFrame({"actual": [*actual, np.nan], "forecast": [*forecast, 1e9]})
    expected = {
        "mape": 100 * metrics.mean_absolute_percentage_error(actual, forecast),
        "rmse": metrics.root_mean_squared_error(actual, forecast),
        "mae": metrics.mean_absolute_error(actual, forecast),
        "r2": metrics.r2_score(actual, forecast),
        "n": 200,
    }
    assert scores(table).to_dict() == pytest.approx(expected, rel=1e-12)
    assert percentage_error(table).mean() == pytest.approx(expected["mape"])


def test_undefined_metrics_are_nan():
    found = scores(pd.DataFrame({"actual": [0.0, 0.0], "forecast": [1.0, 3.0]}))
    assert found[["mape", "r2"]].isna().all()
    assert found["mae"] == 2
