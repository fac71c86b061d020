"""Prints pandas' public names, with the keywords of each, as JSON."""

import inspect
import json
import warnings

import pandas as pd

warnings.simplefilter("ignore")

frame = pd.DataFrame({"a": [1]}, index=pd.to_datetime(["2020-01-01"]))
series = frame["a"]
times = pd.Series(frame.index)
CLASSES = {
    "DataFrame": [frame],
    "Series": [series],
    "DataFrameGroupBy": [frame.groupby("a")],
    "SeriesGroupBy": [series.groupby(level=0)],
    ".str": [series.astype("str").str],
    ".dt": [times.dt, (times - times).dt, times.dt.to_period("D").dt],
    ".cat": [series.astype("category").cat],
    "Rolling": [series.rolling(1)],
    "Expanding": [series.expanding()],
    "ExponentialMovingWindow": [series.ewm(span=2)],
    "Resampler": [series.resample("D")],
    "Index": [pd.Index([1])],
}


def keywords(member):
    try:
        parameters = inspect.signature(member).parameters.values()
    except (TypeError, ValueError):
        return []
    return [p.name for p in parameters if p.name != "self" and p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)]


def members(owner):
    found = {name: inspect.getattr_static(owner, name) for name in dir(owner) if not name.startswith("_")}
    return {name: keywords(member) if inspect.isfunction(member) else [] for name, member in found.items()}


names = {title: {k: v for sample in samples for k, v in members(type(sample)).items()} for title, samples in CLASSES.items()}
names["pd"] = {name: keywords(getattr(pd, name)) for name in pd.__all__ if inspect.isfunction(getattr(pd, name))}
print(json.dumps({"version": pd.__version__, "names": names}))
