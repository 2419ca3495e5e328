"""Serves moto's Glue on the loopback port that is given, with what Trino needs and moto lacks."""
import json
import sys

from moto.core.exceptions import JsonRESTError
from moto.glue import models, responses
from moto.server import DomainDispatcherApplication, create_backend_app
from werkzeug.serving import run_simple

Glue = responses.GlueResponse
moto_update_table, moto_as_dict = Glue.update_table, models.FakeTable.as_dict


def no_statistics(_request):
    return json.dumps({"ColumnStatisticsList": [], "Errors": []})


def update_unless_stale(request):
    """Iceberg's commits rely on Glue refusing an update of an older version."""
    sent = request.parameters
    stored = request.glue_backend.get_table(sent["DatabaseName"], sent["TableInput"]["Name"])
    if "VersionId" in sent and sent["VersionId"] != stored.as_dict()["VersionId"]:
        raise JsonRESTError("ConcurrentModificationException", "the table has a newer version")
    return moto_update_table(request)


def with_bucket_count(table, version=None):
    described = moto_as_dict(table, version)
    if "StorageDescriptor" in described:
        described["StorageDescriptor"].setdefault("NumberOfBuckets", 0)
    return described


for call in ("get_column_statistics", "update_column_statistics", "delete_column_statistics"):
    setattr(Glue, call + "_for_table", no_statistics)
    setattr(Glue, call + "_for_partition", no_statistics)
Glue.update_table = update_unless_stale
models.FakeTable.as_dict = with_bucket_count

# One thread, so that each call is atomic.
run_simple("127.0.0.1", int(sys.argv[1]), DomainDispatcherApplication(create_backend_app), threaded=False)
