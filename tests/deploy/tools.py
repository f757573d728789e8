"""The programs that `make` installs into .venv-deploy, and a client for loopback."""

import subprocess
import urllib.request

from deploy.local.programs import ROOT

BIN = ROOT / ".venv-deploy" / "bin"


def run(*command, **options):
    """Its standard output, unless it fails."""
    done = attempt(*command, **options)
    assert done.returncode == 0, (done.stdout + done.stderr)[-4000:]
    return done.stdout


def attempt(*command, **options):
    return subprocess.run(
        [*map(str, command)], capture_output=True, text=True, **options
    )


def web_client(*handlers):
    return urllib.request.build_opener(urllib.request.ProxyHandler({}), *handlers)
