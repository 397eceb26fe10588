"""What the blend reads: recent load, weather and calendar, for each hour to forecast."""

from dataclasses import dataclass
from math import ceil
from typing import Self

import numpy as np

from loadbook.windows import Windows

DAYS = 8  # a week, and an hour for a change of the clock

Inputs = dict[str, list[np.ndarray]]  # named columns, of the shape (origins, hours) or (origins, 1)


@dataclass(frozen=True)
class Rows:
    """A row for each origin and hour ahead. An hour's finer steps are its several outputs."""

    names: list[str]  # of the inputs' columns; several may share one
    inputs: np.ndarray
    base: np.ndarray  # for each output: the last day's mean, plus last week's shape within the hour
    time: np.ndarray  # in days
    start: np.ndarray  # the origin's hour on the clock
    lead: np.ndarray  # hours after the origin, on the clock

    def __getitem__(self, chosen: np.ndarray) -> Self:
        names, *arrays = vars(self).values()
        return type(self)(names, *(values[chosen] for values in arrays))

    def named(self, name: str) -> np.ndarray:
        return self.inputs[:, self.names.index(name)]

    @classmethod
    def joined(cls, batches: list[Self]) -> Self:
        names, *arrays = zip(*(vars(batch).values() for batch in batches), strict=True)
        return cls(names[0], *map(np.concatenate, arrays))

    @classmethod
    def read(cls, windows: Windows) -> Self:
        """From windows whose load and temperature are standardised."""
        hourly, per_hour = _hourly(windows), windows.steps_per_day // 24
        load = windows.past["load"][:, -DAYS * 24 * per_hour :].reshape(-1, DAYS * 24, per_hour)
        level = hourly.past["load"][:, -24:].mean(axis=1, keepdims=True)
        week = [_days_before(hourly, days) for days in range(1, 8)]
        inputs = _load(hourly, week, level, load[:, -1, -1:]) | _calendar(hourly, week)
        if "temperature" in hourly.future:
            inputs |= _weather(hourly, week)

        def table(*columns: np.ndarray) -> np.ndarray:
            stacked = np.empty((len(columns), *hourly.shape))
            for row, column in zip(stacked, columns, strict=True):
                row[:] = column
            return stacked.reshape(len(columns), -1).T

        usual = np.mean([load[np.arange(len(load))[:, None], places] for places in week], axis=0)
        base = level[..., None] + usual - usual.mean(axis=2, keepdims=True)
        hour, ahead = hourly.future["hour"], np.arange(hourly.shape[1])
        hour = np.nan_to_num(hour)  # before the series
        lead = (ahead + ((hour - hour[:, :1] - ahead + 12) % 24 - 12).round()).clip(0, len(ahead))
        return cls(
            [name for name, columns in inputs.items() for _ in columns],
            table(*(column for columns in inputs.values() for column in columns)),
            base.reshape(-1, per_hour),
            table(hourly.future["trend"])[:, 0],
            table(hour[:, :1] // 1)[:, 0].astype(int),
            table(lead)[:, 0].astype(int),
        )


def _hourly(windows: Windows) -> Windows:
    """Means of load and temperature over each hour from the origin, and its first calendar."""
    per_hour, steps = windows.steps_per_day // 24, windows.shape[1]
    whole_hours = np.minimum(np.arange(ceil(steps / per_hour) * per_hour), steps - 1)

    def reduce(name: str, values: np.ndarray) -> np.ndarray:
        if name in ("load", "temperature"):
            return values.reshape(len(values), -1, per_hour).mean(axis=2)
        return values[:, ::per_hour]

    read = np.s_[:, -DAYS * windows.steps_per_day :]
    past = {name: reduce(name, values[read]) for name, values in windows.past.items()}
    future = {name: reduce(name, values[:, whole_hours]) for name, values in windows.future.items()}
    return Windows(past, future, 24)


def _days_before(hourly: Windows, days: int) -> np.ndarray:
    """Where the past has each hour's time on the clock, this many days before the first day."""
    length, ahead = hourly.past["hour"].shape[1], np.arange(hourly.shape[1])
    places = length + ahead % 24 - 24 * days
    late = np.nan_to_num((hourly.past["hour"][:, places] - hourly.future["hour"] + 12) % 24 - 12)
    return np.minimum(places - late.round().clip(-1, 1).astype(int), length - 1)


def _at(values: np.ndarray, places: np.ndarray) -> np.ndarray:
    return np.take_along_axis(values, places, axis=1)


def _kind(day: dict[str, np.ndarray]) -> np.ndarray:
    """0 for a workday, 1 for a Saturday, and 2 for a Sunday or a holiday."""
    return np.where(day["holiday"] > 0, 2, np.maximum(day["weekday"] - 4, 0))


def _load(hourly: Windows, week: list[np.ndarray], level: np.ndarray, last: np.ndarray) -> Inputs:
    load, kinds, kind = hourly.past["load"] - level, _kind(hourly.past), _kind(hourly.future)
    days = np.array([_at(load, places) for places in week])
    alike = np.array([(_at(kinds, at) == kind) * 0.8**age for age, at in enumerate(week)]) + 1e-9
    return {
        "last step": [last - level],
        "last hours": [load[:, [-2]], load[:, [-3]]],
        "last rise": [4 * (load[:, [-1]] - load[:, [-2]])],
        "last day's rise": [load[:, [-1]] - load[:, [-25]]],
        "last day": np.hsplit(load[:, -24:].reshape(-1, 6, 4).mean(axis=2), 6),
        "level": [level],
        "yesterday": [days[0]],
        "like days": [(alike * days).sum(axis=0) / alike.sum(axis=0)],
        "last week": [days.mean(axis=0), load[:, -168:].mean(axis=1, keepdims=True)],
    }


def _calendar(hourly: Windows, week: list[np.ndarray]) -> Inputs:
    day, holiday = hourly.future, hourly.future["holiday"] > 0
    date, off = 100 * day["month"] + day["day"], holiday | (day["weekend"] > 0)
    after_holiday = np.hstack([hourly.past["holiday"][:, -24:], holiday])[:, : holiday.shape[1]]
    eve, year_end = day["eve"] * ~holiday, (date >= 1224) | (date <= 102)
    kind, kind_read = _kind(day), _at(_kind(hourly.past), week[0])
    turn = 2 * np.pi * day["trend"] / 365.25
    return {
        "weekday": [day["weekday"] == weekday for weekday in range(7)],
        "kind": [kind == each for each in range(3)],
        "yesterday's kind": [kind_read == each for each in range(3)],
        "holiday": [holiday & (day["weekend"] == 0)],
        "day off": [off],
        "bridge": [after_holiday * (day["weekday"] == 4) * ~holiday],
        "eve": [eve, eve * (day["weekday"] == 0)],
        "year's end": [year_end, year_end & ~off],
        "feasts": [np.isin(date, (1224, 1231)), date == 1225, date == 101],
        "season": [np.sin(turn), np.cos(turn)],
        "half season": [np.sin(2 * turn), np.cos(2 * turn)],
    }


def _weather(hourly: Windows, week: list[np.ndarray]) -> Inputs:
    """The temperature and its recent means: at the hour, on its day, and at the origin."""
    past, ahead = hourly.past["temperature"], np.arange(hourly.shape[1])
    known = np.hstack([past, hourly.future["temperature"]])
    sums, now, end = np.cumsum(known, axis=1), past.shape[1] + ahead, known.shape[1]

    def mean(hours: int, until: np.ndarray = now) -> np.ndarray:
        return (sums[:, until] - sums[:, until - hours]) / hours

    # Days are counted back from the horizon's end. A 25th hour makes no day of its own.
    count = ceil(len(ahead) / 24)
    days = known[:, -24 * count :].reshape(len(known), count, 24)
    day = count - 1 - np.maximum(len(ahead) - 1 - np.maximum(ahead, 1), 0) // 24
    origin = now[:1] - 1
    return {
        "T": [mean(1)],
        "T, 3 hours": [mean(3)],
        "T, 8 hours": [mean(8)],
        "T, 3 days": [mean(72)],
        "T just before": [known[:, now - hours] for hours in (1, 2, 4)],
        "T just after": [known[:, np.minimum(now + hours, end - 1)] for hours in (1, 3)],
        "T of the day": [days.max(axis=2)[:, day], days.mean(axis=2)[:, day]],
        "T at the origin": [mean(2, origin), mean(8, origin)],
        "T, last day": [mean(24, origin)],
        "T, last week": [mean(168, origin)],
        "warming": [mean(1) - mean(24)],
        "warming in a day": [mean(1) - _at(past, week[0])],
    }
