"""ROADSIGHT_TEST_EXAMPLES asks for a longer run."""

import os

import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis.specs.openapi import checks

from tests.junction import drive, fill
from tests.passages import passage, put, recording
from tests.server.serving import bearer, new_key

EXAMPLES = int(os.environ.get("ROADSIGHT_TEST_EXAMPLES", 2))
CHECKS = [
    schemathesis.checks.not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]


def test_generated_requests_get_no_server_error_and_no_reply_outside_the_schema(
    api, store, location, city
):
    """The backend only takes note of cameras, so no generated address is opened."""
    fill(location, [drive("north", "south", 5)])
    put(store, side := recording("side", None), [pictured := passage(side, 900)])
    [shot] = api.viewer.get(f"passages/{pictured.id}").json()["bestshots"]
    # Random names would only ever be refused.
    known = {
        "id": ["0007b", pictured.id, "gate"],
        "image": [shot["image"]],
        "camera": ["gate", "side"],
        "passage": ["0007a"],
        "start": ["5"],
        "bin": ["1m", "1h"],
        "wait_s": [0],
    }
    schema = schemathesis.openapi.from_asgi("/openapi.json", api.app)
    statuses = []

    def send(operation, mode):
        @given(operation.as_strategy(generation_mode=mode), st.data())
        @settings(
            max_examples=EXAMPLES,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        def run(case, data):
            for values in (case.path_parameters, case.query):
                for name in known.keys() & (values or {}).keys():
                    if name == "wait_s" or data.draw(st.integers(0, 3)) < 3:
                        values[name] = data.draw(st.sampled_from(known[name]))
            if case.path.endswith("clip"):
                case.query = (case.query or {}) | {"bin": "1s"}
            reply = case.call(headers=bearer(key))
            case.validate_response(reply, checks=CHECKS)
            statuses.append(reply.status_code)

        key = new_key(store, "admin")
        run()

    operations = [each.ok() for each in schema.get_all_operations()]
    for operation in sorted(
        operations, key=lambda each: each.method.lower() == "delete"
    ):
        send(operation, schemathesis.GenerationMode.POSITIVE)
        if operation.query or operation.body:
            send(operation, schemathesis.GenerationMode.NEGATIVE)
    answered = sum(status < 300 for status in statuses)
    print(
        f"{len(statuses)} requests to {len(operations)} operations; {answered} answered"
    )
    assert answered > len(operations) / 2
