"""Writes the benchmark's files: python data.py FOLDER ROWS SHAPE."""

import sys

import numpy as np
import pandas as pd

folder, rows, shape = sys.argv[1], int(sys.argv[2]), sys.argv[3]
random = np.random.default_rng(7)
users = max(rows // 10, 10)
# "rough" has skewed keys, gaps, narrow integers, many distinct texts and small row groups.
rough = shape == "rough"


def text(prefix, count):
    return pd.Series([f"{prefix}{i}" for i in range(count)]).take(random.integers(0, count, rows)).reset_index(drop=True)


events = pd.DataFrame(
    {
        "id": np.arange(rows),
        "user_id": random.zipf(1.2, rows) % users if rough else random.integers(0, users, rows),
        "status": random.choice([200, 301, 404, 500], rows, p=[0.7, 0.1, 0.15, 0.05]).astype("int16" if rough else "int64"),
        "amount": np.round(random.gamma(2, 50, rows), 2),
        "score": np.where(random.random(rows) < (0.3 if rough else 0), np.nan, random.normal(size=rows)),
        "quantity": random.integers(1, 100, rows),
        "country": text("country_", 40),
        "page": text("/page/", rows // 4 if rough else 5000),
        "time": pd.Timestamp("2024-01-01") + pd.to_timedelta(np.sort(random.integers(0, 365 * 86400, rows)), "s"),
    }
)
pd.DataFrame({"user_id": np.arange(users), "age": random.integers(18, 80, users)}).to_parquet(f"{folder}/users.parquet")
if len(sys.argv) > 4:
    events.to_csv(f"{folder}/events.csv", index=False)
    events.to_csv(f"{folder}/quoted.csv", index=False, quoting=1, lineterminator="\r\n")
    events.to_csv(f"{folder}/continental.csv", index=False, sep=";", decimal=",")
    events.drop(columns="time").to_csv(f"{folder}/spaced.csv", index=False, sep=" ", na_rep="NA")
    events.assign(country="é" + events.country).to_csv(f"{folder}/legacy.csv", index=False, encoding="cp1252")
    events.drop(columns="time").to_json(f"{folder}/events.jsonl", orient="records", lines=True)
events.to_parquet(f"{folder}/events.parquet", row_group_size=50_000 if rough else None)
