"""Times one row in one Python engine, and prints the measurement as JSON."""

import ast
import json
import math
import os
import resource
import sys
import time

job = json.loads(sys.argv[1])
os.chdir(job["folder"])
engine = job["engine"]
started = time.perf_counter()
if engine == "polars":
    import polars as pl

    names = {"pl": pl, "c": pl.col}
    read, warm = "pl.scan_parquet('events.parquet')", lambda: pl.DataFrame({"a": [1]}).lazy().sum().collect()
elif engine == "datastore":
    import chdb
    import chdb.datastore as pd

    names = {"pd": pd}
    read, warm = "pd.read_parquet('events.parquet')", lambda: chdb.query("SELECT 1")
else:
    import pandas as pd

    names = {"pd": pd}
    read, warm = "pd.read_parquet('events.parquet')", lambda: pd.read_parquet("users.parquet", columns=[])


def in_memory(result):
    if isinstance(result, list) and job.get("many"):
        return [in_memory(one) for one in result]
    if engine == "polars" and isinstance(result, pl.LazyFrame):
        return result.collect(engine="streaming")
    return result.to_pandas() if engine == "datastore" and hasattr(result, "to_pandas") else result


def differences(expected, path, same_labels):
    """Compares pandas' result with another engine's, by position and value."""
    import numpy as np
    import pyarrow.parquet as pq

    table = pq.read_table(path)
    actual = table.to_pandas(ignore_metadata=not same_labels)
    expected = expected.to_frame() if isinstance(expected, pd.Series) else expected
    expected = expected if same_labels else expected.reset_index(drop=expected.index.names == [None])
    if expected.shape != actual.shape or (same_labels and not expected.index.equals(actual.index)):
        return "labels or shape differ"
    for i, name in enumerate(expected.columns):
        a, b = expected.iloc[:, i], actual.iloc[:, i]
        if not (np.allclose(a, b, rtol=1e-7, atol=1e-9, equal_nan=True) if a.dtype.kind == "f" else a.equals(b.set_axis(a.index))):
            return f"column {name} differs"
    return "equal"


def same_value(expected, actual):
    return math.isclose(expected, actual, rel_tol=1e-7) if isinstance(expected, float) else expected == actual


if not job.get("cold"):
    warm()
    exec(job.get("setup", ""), names)
    started = time.perf_counter()
*statements, last = ast.parse(job["code"] if job.get("reads") is False else f"df = {read}\n{job['code']}").body
exec(compile(ast.Module(statements, []), "<row>", "exec"), names)
result = in_memory(eval(compile(ast.Expression(last.value), "<row>", "eval"), names))
seconds = time.perf_counter() - started
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)

checks = {}
results = result if job.get("many") else [result]
if engine == "polars" and job.get("keep"):
    results[0].write_parquet(f"{job['keep']}-0.parquet")
for other, prefix in job.get("compare", {}).items():
    found = [
        differences(one, f"{prefix}-{i}.parquet", other == "clickframe") if isinstance(one, (pd.DataFrame, pd.Series))
        else "equal" if same_value(one, json.load(open(f"{prefix}-{i}.json"))) else "value differs"
        for i, one in enumerate(results)
    ]
    checks[other] = next((f"{i}: {verdict}" for i, verdict in enumerate(found) if verdict != "equal"), "equal")
print(json.dumps({"seconds": seconds, "peak": peak, "checks": checks}))
