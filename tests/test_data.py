import pandas as pd
import pytest

from loadbook import load
from loadbook.data.bundled import NAMES


@pytest.mark.parametrize("name", NAMES)
def test_bundled_sets_are_whole(name):
    series = load(name)
    span = {"g": ["2004-01-01", "2008-06-29 23:00"], "b": ["2015-01-01", "2018-10-31 23:00"]}
    assert list(series.time[[0, -1]]) == list(map(pd.Timestamp, span[name[0]]))
    assert series.frame.notna().all(axis=None)


def test_bundled_values_match_their_source():
    zone = load("gefcom-1", station=1).frame
    assert list(zone.iloc[0]) == [16_853, 46, True]  # h1 of New Year's Day
    assert zone.load["2005-03-06 00:00"] == 19_964  # from the solution file
    assert zone.holiday["2004-12-31"].all()
    assert list(load("bigdeal-3", station=3).frame.iloc[0]) == [1537.38, 29.8, True]
    paper = load("gefcom-3")["2006-11-29":"2008-06-29"]
    assert (len(paper), paper.load.min(), paper.load.max()) == (13_896, 107_440, 346_909)
