import numpy as np
import pytest
from conftest import make_frame

from loadbook import backtest, by_name, load, read, score
from loadbook.data.reader.faults import find_faults


def masked(frame):
    return list(np.flatnonzero(np.isnan(load(frame).load)))


@pytest.mark.parametrize(
    ("where", "value"),
    [
        ([50], 9000),
        ([500], 9000),
        ([500], -123),
        ([500, 501], 90),
        (range(500, 510), 0),
        (range(400, 900), 0),
        ([*range(300, 400), *range(600, 650)], 0),
    ],
)
def test_spikes_and_dead_meters_are_masked_and_nothing_else(where, value):
    frame = make_frame(days=60)
    frame.iloc[list(where), 0] = value
    (reading,) = read(frame).values()
    assert masked(frame) == list(where)
    assert reading.faults.steps.sum() == len(where)
    assert not np.isnan(load(frame, keep_faults=True).load).any()


def test_a_frozen_meter_is_masked_after_a_day():
    frame = make_frame(days=60)
    frame.iloc[500:560, 0] = frame.load.iloc[500]
    assert masked(frame) == list(range(524, 560))


def solar(frame):
    strength = np.linspace(200, 2500, len(frame)) * np.random.default_rng(0).uniform(
        0.3, 1, 90
    ).repeat(24)
    return frame.load - strength * np.sin((frame.index.hour - 6) * np.pi / 12).to_numpy().clip(0)


@pytest.mark.parametrize(
    "real",
    [
        solar,
        lambda frame: solar(frame).clip(0),
        lambda frame: frame.load * (frame.index.day_of_week < 5),
        lambda frame: frame.load * (frame.index.hour > 7),
    ],
)
def test_real_zero_and_negative_load_is_kept_and_has_no_mape(real):
    frame = make_frame(days=90)
    frame["load"] = real(frame)
    assert masked(frame) == []
    scores = score(backtest(load(frame), {"": by_name("naive-week")}))
    assert np.isnan(scores.mape.item())
    assert scores.mae.item() > 0


def test_a_new_level_is_accepted_after_three_hours():
    frame = make_frame(days=60)
    frame.iloc[700:, 0] *= 2
    assert masked(frame) == [700, 701, 702]


@pytest.mark.parametrize("name", ["gefcom-1", "gefcom-3", "gefcom-16", "bigdeal-1"])
def test_sound_real_data_is_left_alone(name):
    assert not find_faults(load(name).load, 24).any()


def test_what_is_masked_does_not_depend_on_later_load():
    values = load("gefcom-9").load  # an industrial zone, with many sudden drops
    whole = find_faults(values, 24)
    assert whole.any()
    for end in np.flatnonzero(whole)[::5] + 1:
        np.testing.assert_array_equal(find_faults(values[:end], 24), whole[:end])
