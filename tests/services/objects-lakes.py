"""Makes Iceberg and Delta tables under `root`, a folder or an s3:// address. `store` has the keys to S3."""

import base64
import datetime
import decimal
import json
import struct
import tempfile
import uuid
import zlib

import deltalake
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from pyiceberg.catalog.sql import SqlCatalog
from pyiceberg.manifest import DataFile, DataFileContent, FileFormat
from pyiceberg.transforms import BucketTransform, DayTransform, TruncateTransform
from pyiceberg.typedef import Record
from pyiceberg.types import ListType, LongType, StringType
from pyroaring import BitMap64

catalog = SqlCatalog(
    "test",
    uri=f"sqlite:///{tempfile.mkdtemp(dir=tmp)}/catalog.db",
    warehouse=root if "://" in root else f"file://{root}",
    **{
        "s3.endpoint": store["endpoint"],
        "s3.access-key-id": store["key"],
        "s3.secret-access-key": store["secret"],
        "s3.region": "us-east-1",
    },
)
catalog.create_namespace("ice")
options = {
    "AWS_ENDPOINT_URL": store["endpoint"],
    "AWS_ACCESS_KEY_ID": store["key"],
    "AWS_SECRET_ACCESS_KEY": store["secret"],
    "AWS_REGION": "us-east-1",
    "AWS_ALLOW_HTTP": "true",
} if "://" in root else None

day, moment = datetime.date(1960, 1, 2), datetime.datetime(2024, 1, 2, 3, 4, 5, 6)
TYPES = pa.table(
    {
        "id": [1, 2, 3],
        "small": pa.array([1, None, 3], pa.int32()),
        "text": ["a b/%", None, "é"],
        "real": [1.5, None, float("nan")],
        "flag": [True, False, True],
        "day": [day, None, day],
        "naive": pa.array([moment] * 3, pa.timestamp("us")),
        "instant": pa.array([moment] * 3, pa.timestamp("us", "UTC")),
        "words": [["x"], None, []],
        "record": [{"x": "a"}, None, {"x": None}],
    }
)
LARGE = pa.table({"id": np.arange(300_000), "noise": np.random.default_rng(1).random(300_000)})
io = catalog.create_table("ice.empty", TYPES.drop(["words", "record"]).schema).io


def put(path, content):
    with io.new_output(path).create(overwrite=True) as file:
        file.write(content)


def iceberg(name, data, keys=()):
    table = catalog.create_table(f"ice.{name}", data.schema)
    with table.update_spec() as spec:
        for key in keys:
            spec.add_identity(key)
    table.append(data)
    return table


iceberg("types", TYPES, ["text", "day"]).append(TYPES)
iceberg("money", pa.table({"price": [decimal.Decimal("1.25")]}))

table = iceberg("evolved", TYPES)
with table.update_schema() as schema:
    schema.rename_column("text", "renamed").rename_column("words", "terms").update_column("small", LongType())
    schema.delete_column("real")
with table.update_schema() as schema:
    schema.add_column("text", StringType()).add_column("real", LongType())
    schema.add_column("later", ListType(99, StringType(), element_required=False))
table.append(pa.table({"id": [4, 5], "text": ["new", "newer"], "small": [2**40, 1], "later": [["z"], []]}))
table.delete("id = 5")

table = iceberg("large", LARGE)
table.append(LARGE)
sink = pa.BufferOutputStream()
first = table.inspect.files()["file_path"][1].as_py()
pq.write_table(pa.table({"file_path": [first] * 2, "pos": [0, 299_998]}), sink)
path, content = f"{table.location()}/data/deletes.parquet", sink.getvalue().to_pybytes()
put(path, content)
with table.transaction() as transaction, transaction.update_snapshot().fast_append() as snapshot:
    snapshot.append_data_file(
        DataFile.from_args(
            content=DataFileContent.POSITION_DELETES,
            file_path=path,
            file_format=FileFormat.PARQUET,
            partition=Record(),
            record_count=2,
            file_size_in_bytes=len(content),
        )
    )


def delta(name, data, **more):
    deltalake.write_deltalake(f"{root}/{name}", data, storage_options=options, **more)
    return deltalake.DeltaTable(f"{root}/{name}", storage_options=options)


def commit(name, version, *actions):
    put(f"{root}/{name}/_delta_log/{version:020}.json", "\n".join(map(json.dumps, actions)).encode())


def delta_rows(name, version=None):
    """By id, since Delta gives rows no order."""
    table = deltalake.DeltaTable(f"{root}/{name}", version=version, storage_options=options)
    rows = deltalake.QueryBuilder().register("t", table).execute("SELECT * FROM t ORDER BY id").read_all()
    return pa.table(rows).cast(pa.schema(table.schema().to_arrow())).to_pandas()


delta("types", TYPES)
delta("partitioned", TYPES, partition_by=["text", "day", "flag", "small", "instant", "naive"]).create_checkpoint()
delta("partitioned", TYPES.set_column(0, "id", [[4, 5, 6]]), mode="append")
delta("emptied", TYPES.drop(["words", "record"])).delete()

delta("history", TYPES)
delta("history", pa.table({"id": [4], "more": ["x"]}), mode="append", schema_mode="merge").create_checkpoint()
delta("history", pa.table({"id": [5]}), mode="append", schema_mode="merge").delete("id = 1")

Z85 = bytes.maketrans(
    b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~",
    b"0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#",
)


def z85(content):
    return base64.b85encode(content, pad=True).translate(Z85).decode()


def vector(rows):
    bitmap = BitMap64(rows)
    bitmap.run_optimize()
    return struct.pack("<i", 1681511377) + bitmap.serialize(), {"cardinality": len(bitmap)}


# The library reads deletion vectors and mapped columns, and these commits stand for a writer that makes them.
delta("vectors", LARGE)
log = [json.loads(line) for line in io.new_input(f"{root}/vectors/_delta_log/{0:020}.json").open().read().splitlines()]
add, metadata = (next(action[kind] for action in log if kind in action) for kind in ["add", "metaData"])
features = ["deletionVectors", "columnMapping"]
protocol = {"minReaderVersion": 3, "minWriterVersion": 7, "readerFeatures": features, "writerFeatures": features}
content, facts = vector([1, 299_999])
inline = {**add, "deletionVector": {"storageType": "i", "pathOrInlineDv": z85(content), "sizeInBytes": len(content), **facts}}
commit("vectors", 1, {"protocol": protocol}, {"remove": add}, {"add": inline})

content, facts = vector([3, *range(65_536, 131_072, 3), *range(140_000, 200_000), 299_999])
name = uuid.uuid4()
put(f"{root}/vectors/deletion_vector_{name}.bin", b"\1" + struct.pack(">i", len(content)) + content + struct.pack(">I", zlib.crc32(content)))
stored = {"storageType": "u", "pathOrInlineDv": z85(name.bytes), "offset": 1, "sizeInBytes": len(content), **facts}
commit("vectors", 2, {"add": {**add, "deletionVector": stored}}, {"remove": inline})

schema = json.loads(metadata["schemaString"])
for number, field in enumerate(schema["fields"], 1):
    field["metadata"] = {"delta.columnMapping.id": number, "delta.columnMapping.physicalName": field["name"]}
schema["fields"][1]["name"] = "renamed"
mapped = {"delta.columnMapping.mode": "name", "delta.columnMapping.maxColumnId": "2"}
commit("vectors", 3, {"metaData": {**metadata, "schemaString": json.dumps(schema), "configuration": mapped}})

delta("future", LARGE.slice(0, 1))
commit("future", 1, {"protocol": {**protocol, "readerFeatures": ["timeTravel2"]}})


def written(path, data, **more):
    sink = pa.BufferOutputStream()
    pq.write_table(data, sink, **more)
    put(path, sink.getvalue().to_pybytes())
    return sink.getvalue().size


def field(name, type, physical=None):
    return {"name": name, "type": type, "nullable": True, "metadata": {"delta.columnMapping.physicalName": physical or name}}


def by_hand(name, data, fields, values={}, configuration={}, **more):
    """One file under a schema that is not its own, as Spark leaves it."""
    size = written(f"{root}/{name}/a.parquet", data, **more)
    schema = json.dumps({"type": "struct", "fields": fields})
    commit(
        name,
        0,
        {"protocol": {**protocol, "readerFeatures": ["columnMapping", "typeWidening", "timestampNtz"]}},
        {"metaData": {**metadata, "schemaString": schema, "partitionColumns": list(values), "configuration": configuration}},
        {"add": {"path": "a.parquet", "size": size, "modificationTime": 0, "partitionValues": values}},
    )


narrow = {"a": pa.array([-3], pa.int8()), "b": pa.array([7], pa.int32()), "c": pa.array([7], pa.int32()), "d": pa.array([0.5], pa.float32())}
narrow |= {"e": [day], "f": [decimal.Decimal("1.25")]}
wide = ["long", "double", "decimal(12,2)", "double", "timestamp_ntz", "decimal(20,4)"]
by_hand("widened", pa.table(narrow), [field(*pair) for pair in zip(narrow, wide)])
by_hand("int96", pa.table({"t": [moment, datetime.datetime(1960, 12, 31)]}), [field("t", "timestamp")], use_deprecated_int96_timestamps=True)
by_hand("cased", pa.table({"ID": [1]}), [field("id", "long"), field("key", "string")], {"KEY": "x"})
by_hand("headless", pa.table({"_c0": ["a"], "_c1": ["b"]}), [field(name, "string") for name in ["_c0", "_c1", "later"]])
odd = ["a", "a.b", "_file", "_path", "_row_number", "_row", "_part", "x y`"]
by_hand("odd", pa.table({name: [i + 10] for i, name in enumerate(odd)}), [field(name, "long") for name in odd])
keys = {"d": "1.50", "f": "NaN", "t": "2024-01-02T03:04:05.000006Z", "n": "2024-01-02 03:04:05", "old": "0001-01-01", "e": ""}
kinds = ["decimal(5,2)", "double", "timestamp", "timestamp_ntz", "date", "integer"]
by_hand("keys", pa.table({"id": [1]}), [field("id", "long"), *(field(*pair) for pair in zip(keys, kinds))], keys)
again = {"type": "struct", "fields": [field("x", "string", "col-2")]}
by_hand("inner", TYPES.select(["id", "record"]), [field("id", "long"), field("record", again)], configuration=mapped)

table = iceberg("inner", pa.table({"id": [1], "record": [{"w": "a", "x": "dropped"}]}))
table.update_schema().delete_column("record.x").commit()
table.update_schema().add_column(("record", "x"), StringType()).commit()

table = catalog.create_table("ice.imported", pa.schema({"before": pa.int64()}))
for name in ["before", "after"]:
    written(f"{table.location()}/{name}.parquet", pa.table({name: [len(name)]}))
    table.add_files([f"{table.location()}/{name}.parquet"])
    if name == "before":
        table.update_schema().rename_column("before", "after").commit()

table = catalog.create_table("ice.transformed", TYPES.select(["id", "text", "naive"]).schema)
for transform, column in [(BucketTransform(2), "id"), (DayTransform(), "naive"), (TruncateTransform(1), "text")]:
    table.update_spec().add_field(column, transform).commit()
    table.append(TYPES.select(["id", "text", "naive"]))
table.overwrite(TYPES.select(["id", "text", "naive"]).slice(0, 1), "id < 3")
table.append(TYPES.select(["id", "text", "naive"]), branch="audit")

iceberg("remade", LARGE.slice(0, 1)).append(LARGE.slice(1, 1))
catalog.drop_table("ice.remade")
iceberg("remade", LARGE.slice(5, 1))
