import json
import logging
import sys

import pytest

from roadsight import cli


@pytest.fixture
def roadsight(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    logger = logging.getLogger("roadsight")
    for name in ("handlers", "propagate"):
        monkeypatch.setattr(logger, name, getattr(logger, name))

    def run(*arguments, status=0):
        monkeypatch.setattr(sys, "argv", ["roadsight", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            cli.main()
        printed = capsys.readouterr()
        assert (ended.value.code or 0) == status, printed.err
        if "--json" in arguments:
            return list(map(json.loads, printed.out.splitlines())), printed.err
        return printed.out, printed.err

    return run
