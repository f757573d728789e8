import re
import socket
import subprocess
import sys

import httpx2
import pytest

from tests.server.serving import bearer


@pytest.mark.usefixtures("store")
def test_keys_are_made_listed_revoked_and_audited(roadsight, location):
    given = "--store", location
    printed, _ = roadsight("keys", "create", *given, "--role", "viewer", "Night shift")
    assert re.fullmatch(r"rs_\w+\n", printed)
    roadsight(
        "keys", "create", *given, "--role", "counts", "--expires", "2d", "Planner"
    )
    roadsight("keys", "revoke", *given, printed)
    listed, _ = roadsight("keys", "list", *given, "--json")
    assert {each["name"]: each["state"] for each in listed} == {
        "Night shift": "revoked",
        "Planner": "active",
    }
    assert printed.strip() not in str(listed)
    assert "revoke key" in roadsight("keys", "audit", *given)[0]
    assert "no key" in roadsight("keys", "revoke", *given, "nobody", status=1)[1]
    for wrong in (["--expires", "0s", "a"], ["--expires", "soon", "a"], [" "]):
        roadsight("keys", "create", *given, "--role", "admin", *wrong, status=2)


def test_serve_says_why_it_cannot_start(roadsight, store, location, tmp_path):
    assert "no store" in roadsight("serve", "--store", tmp_path / "none", status=1)[1]
    (tmp_path / "a.pem").write_text("no certificate")
    given = "serve", "--store", location, "--port"
    assert "PEM" in roadsight(*given, 0, "--tls-cert", "a.pem", status=2)[1]
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "in use" in roadsight(*given, taken.getsockname()[1], status=1)[1]


@pytest.mark.usefixtures("store")
def test_first_start_prints_a_link_for_the_first_admin_and_stops_cleanly(location):
    command = [sys.executable, "-m", "roadsight", "serve", "--store", location]
    with subprocess.Popen([*command, "--port", "0"], stderr=-1, text=True) as server:
        try:
            line = next(each for each in server.stderr if "first admin" in each)
            address, token = re.search(r"(http\S+)/#/welcome/(\w+)", line).groups()
            assert address.startswith("http://127.0.0.1:")
            with httpx2.Client(base_url=address, trust_env=False, timeout=60) as client:
                assert client.get("/healthz").status_code == 200
                assert client.get("/v1/passages").status_code == 401
                made = client.post(
                    "/v1/first-admin", json={"token": token, "name": "A"}
                )
                # A caller that is no trusted proxy cannot choose its address.
                headers = bearer(made.json()["key"]) | {"X-Forwarded-For": "192.0.2.1"}
                client.get("/v1/passages", headers=headers)
                log = client.get("/v1/audit", headers=headers).json()["entries"]
                assert (log[0]["action"], log[0]["address"]) == ("search", "127.0.0.1")
        finally:
            server.terminate()
        assert (server.stderr.read(), server.wait()) == ("", 0)
