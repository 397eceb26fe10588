"""Files as people save them."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import make_frame, read

import loadbook
from loadbook import LoadbookError, load

CLEAN = """time,load,temperature
2021-01-13 00:00,1234.5,4
2021-01-13 01:00,2000,-5
2021-01-13 02:00,3000,6
"""
HEADER, *ROWS = CLEAN.splitlines()
GERMAN = CLEAN.replace(",", ";").replace(".", ",").replace("2021-01-13", "13.01.2021")


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.title().replace(",", " , "),
        CLEAN.replace("\n", "\n\n,,\n"),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace(":00,", ":00:00,").replace("-13 ", "-13T"),
        CLEAN.replace(",", "\t"),
        "\n" + CLEAN,
        "Feeder 7, 2021\nExported,2021-02-01\n\n" + CLEAN,
        "2021-02-01 export\n" + CLEAN,
        CLEAN.replace("temperature\n", "temperature\n,kW,°C\n"),
        CLEAN + "Total,6234.5,\nExported on 2021-02-01\n",
        CLEAN + CLEAN,
        "\n".join([HEADER, *reversed(ROWS)]),
        GERMAN,
        GERMAN.replace("1234,5", "1.234,5").replace("2000", "2.000"),
        GERMAN.replace("1234,5", "1\u00a0234,5").replace("-5", "−5"),
        CLEAN.replace("1234.5", '"1,234.5"'),
        CLEAN.replace("1234.5", '"1234,5"'),
        CLEAN.replace("2021-01-13", "1/13/21").replace(" 0", " "),
        CLEAN.replace("2021-01-13", "13-JAN-2021"),
        CLEAN.replace("2021-01-13 0", "202101130").replace(":00", "00"),
        CLEAN.replace(" 00:00", " 12:00 AM")
        .replace("1:00", "1:00 AM")
        .replace("2:00,", "2:00 AM,"),
        CLEAN.replace(",", "|"),
        CLEAN.replace("\n2", "\nBZN|CH,2").replace("time", "Area,Time"),
        CLEAN.replace("-13 ", "-13T").replace(":00", ""),
        GERMAN.replace(":", "."),
        CLEAN.replace("2021-01-13 0", "202101130").replace(":00", ""),
        CLEAN.replace(" 00:00", ""),  # Excel drops midnight
        CLEAN.replace("load", "Demand (MW)").replace("temperature", "Temp (C)"),
        CLEAN.replace(":00,", ":00,9,").replace("load", "Load forecast,Actual load"),
        CLEAN.replace("\n2", "\nA1,2").replace("time", "Meter ID,Time"),
    ],
)
def test_files_as_people_save_them(text):
    frame = read(text).frame
    assert list(frame.index) == list(pd.date_range("2021-01-13", periods=3, freq="h"))
    assert frame[["load", "temperature"]].to_numpy().tolist() == [
        [1234.5, 4],
        [2000, -5],
        [3000, 6],
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        (b"\xff\xfe\x00\x01", "not UTF-8 text.*--encoding"),
        (b"PK\x03\x04\x00\x00", "binary"),
        (HEADER, "no rows"),
        (CLEAN[:-12], "cut short"),
        (CLEAN.replace("\n", ",note\n").replace("4,note", '4,"note'), "quote is never closed"),
        (CLEAN.replace("temperature", "load"), "may be 'load', 'load .3.'.*--load-column"),
        (CLEAN.replace("load,temperature", "ND,Wales demand"), "may be 'ND', 'Wales demand'"),
        (CLEAN.replace("load", "DayAheadForecast"), "no column with numbers of observed load"),
        (CLEAN.replace("1234.5", "1234,5"), "line 2 has 4 cells"),
        (CLEAN.replace("1234.5", "inf"), "line 2: 'inf' under 'load' is not a number"),
        (CLEAN.replace("1234.5", "１２"), "line 2: .* is not a number"),  # noqa: RUF001
        (CLEAN.replace("1234.5", "12 kW").replace("2000", "2 MW"), "line 2: '12 kW'"),
        (GERMAN.replace("1234,5", "1.234"), "'1.234' may have decimals or thousands"),
        (CLEAN.replace("2021-01-13", "01/02/2021"), "--dates day-first"),
        (CLEAN.replace("2021-01-13 01", "01/02/2021 01"), "line 3: '01/02/2021 01:00'"),
        (CLEAN.replace("2021-01-13 01:00", ""), "line 3: '' under 'time'"),
        (CLEAN.replace("01:00", "00:00"), "occurs twice"),
        (CLEAN.replace("01:00", "01:00Z"), "line 2 has no UTC offset"),
        (CLEAN + "2021-01-13 03:10,1,1", "03:10:00 does not fit the step"),
        (CLEAN + "2900-01-01 00:00,1,1", "line 5: .*2900"),
        ("time,load\n2021-01-01,1\n2021-01-02,2", "1440 minutes apart"),
    ],
)
def test_bad_files_name_the_cause(text, cause):
    with pytest.raises(LoadbookError, match=cause):
        read(text)


def test_options_settle_what_is_ambiguous():
    text = "Zeit;Süd;Nord\n01/02/2021 01:00;1.234;5\n01/02/2021 02:00;2.345;6\n".encode("cp1252")
    options = {"dates": "day-first", "decimal": ",", "stamps": "end", "encoding": "cp1252"}
    assert read(text, load_column="süd", **options).frame.load.to_dict() == {
        pd.Timestamp("2021-02-01 00:00"): 1234,
        pd.Timestamp("2021-02-01 01:00"): 2345,
    }


def test_row_numbers_and_a_meters_number_are_not_taken_for_load():
    table = make_frame(days=2).rename(columns={"load": "value"}).reset_index()
    assert list(read(table.assign(meter_id=7).to_csv()).load) == list(table.value)


def test_rows_that_never_have_a_load_do_not_set_the_step():
    load = make_frame(days=3, step="30min").load
    assert read(load.asfreq("15min").to_csv()).frame.load.equals(load)


def test_twelve_days_in_a_row_settle_the_order_of_day_and_month():
    frame = make_frame(days=12, start="2021-03-01")
    for form in ("%d/%m/%Y %H:%M", "%m/%d/%Y %H:%M"):
        assert read(frame.to_csv(date_format=form)).time.equals(frame.index)


@pytest.mark.parametrize("name", ["feeder.xlsx", "feeder.parquet"])
def test_workbooks_and_parquet_whole_and_cut_short(name):
    frame = make_frame(days=3)
    if name.endswith("xlsx"):
        with pd.ExcelWriter(name) as book:
            pd.DataFrame({"About": ["Our feeder"]}).to_excel(book, sheet_name="Cover")
            frame.to_excel(book, sheet_name="Load", startrow=2)
    else:
        frame.to_parquet(name)
    for source in (name, frame):
        assert load(source).frame[list(frame)].equals(frame)
    Path(name).write_bytes(Path(name).read_bytes()[:2000])
    with pytest.raises(LoadbookError, match="cut short"):
        load(name)


def test_files_that_continue_a_series_are_joined_and_others_are_not():
    frame = make_frame(days=40)
    frame[:500].to_csv("north_2020.csv")
    frame[450:].to_csv("north_2021.csv")
    (2 * frame).to_csv("south.csv")
    found = loadbook.read("north_2021.csv", "south.csv", "north_2020.csv")
    assert list(found) == ["north", "south"]
    assert found["north"].series.frame[list(frame)].equals(frame)


def test_one_name_with_two_different_histories_is_refused():
    for size in (1, 2):
        (size * make_frame(days=5)).assign(site="north").to_csv(f"{size}.csv")
    with pytest.raises(LoadbookError, match="same name, 'north'"):
        loadbook.read("1.csv", "2.csv")


def test_a_bad_cell_costs_only_its_own_series():
    long = pd.concat({name: make_frame(days=2) for name in (7, 8)}, names=["zone_id"]).astype(
        object
    )
    long.iloc[60, 0] = "broken"
    long.to_csv("zones.csv")
    found = loadbook.read("zones.csv")
    assert list(found["7"].series.load) == list(make_frame(days=2).load)
    assert "line 62: 'broken'" in str(found["8"])


@pytest.mark.parametrize(("header", "how"), [("load", "mean"), ("Energy (kWh)", "sum")])
@pytest.mark.parametrize("stamps", ["start", "end"])
def test_a_step_that_changes_becomes_the_coarser(stamps, header, how):
    fine = make_frame(days=30, step="15min").load
    hourly = fine.resample("h").agg(how)
    parts = [hourly[:"2021-01-15"], fine["2021-01-16":]]
    both = pd.concat(part.shift(int(stamps == "end"), part.index.freq) for part in parts)
    series = read(both.rename(header).to_csv(), stamps=stamps)
    assert series.time.equals(hourly.index)
    assert series.load == pytest.approx(hourly.to_numpy())


def test_unlabelled_ends_are_told_by_the_clock_change():
    frame = make_frame(days=365, tz="America/New_York")
    text = frame.tz_localize(None).shift(1, "h").to_csv()
    assert read(text, timezone="America/New_York").time.equals(frame.index)
    with pytest.raises(LoadbookError, match="2021-03-14 02:00:00 does not exist"):
        read(text, timezone="America/New_York", stamps="start")
    with pytest.raises(LoadbookError, match=r"occurs twice.*--timezone"):
        read(text)


def test_holidays_follow_the_local_date():
    text = make_frame(start="2021-10-30", days=7, tz="UTC").to_csv()
    Path("days.csv").write_text("2021-11-04\n")
    series = read(text, timezone="Australia/Melbourne", country="au-vic", holidays="days.csv")
    assert list(series.dates[series.frame.holiday].day) == [2] * 24 + [4] * 24


def test_daily_weather_goes_by_the_local_date_and_reaches_past_the_load():
    frame = make_frame(days=3, tz="Asia/Tokyo")
    rows = [f"2021-01-0{day},{day + 9},-40,{day},80" for day in range(4, 8)]
    Path("weather.csv").write_text("\n".join(["day,Max temp,Min temp,Avg temp,Humidity", *rows]))
    series = read(frame.load.to_csv(), weather="weather.csv")
    assert list(series.frame.temperature) == list(np.repeat([4, 5, 6, 7], 24))
    assert np.isnan(series.load[72:]).all()


def test_hourly_weather_in_utc_is_held_and_never_interpolated():
    weather = make_frame(days=3, tz="Europe/Zurich").temperature.copy()
    weather.iloc[5] = -9999
    weather.tz_convert("UTC").to_csv("weather.csv")
    text = make_frame(days=3, step="15min").load.to_csv()
    series = read(text, weather="weather.csv", timezone="Europe/Zurich")
    np.testing.assert_array_equal(
        series.frame.temperature, weather.replace(-9999, np.nan).repeat(4)
    )
    with pytest.raises(LoadbookError, match="needs --timezone"):
        read(text, weather="weather.csv")
