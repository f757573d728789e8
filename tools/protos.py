"""Generates services/v1 from protos/; with --check, fails where that is stale."""

import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

ROOT = Path(__file__).parent.parent
TARGET = ROOT / "services" / "v1"


def generated() -> dict[str, str]:
    scripts = Path(sysconfig.get_path("scripts"))
    sources = sorted((ROOT / "protos").rglob("*.proto"))
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(
            [
                *(sys.executable, "-m", "grpc_tools.protoc", f"-I{ROOT / 'protos'}"),
                f"--plugin={scripts / 'protoc-gen-mypy_grpc'}",
                f"--python_out={folder}",
                f"--pyi_out={folder}",
                f"--grpc_python_out={folder}",
                f"--mypy_grpc_out=quiet:{folder}",
                *sources,
            ],
            check=True,
        )
        # The protos' package is not Python's, so the imports become relative.
        files = {
            path.name: path.read_text().replace(
                "from roadsight.v1 import", "from . import"
            )
            for path in Path(folder).rglob("*.py*")
        }
    idle = {
        f"{each.stem}_pb2_grpc"
        for each in sources
        if "\nservice " not in each.read_text()
    }
    files = {name: text for name, text in files.items() if Path(name).stem not in idle}
    return files | {"__init__.py": '"""Generated from protos/ by `make protos`."""\n'}


if __name__ == "__main__":
    wanted = generated()
    present = {path.name: path.read_text() for path in TARGET.glob("*.py*")}
    if "--check" in sys.argv:
        sys.exit(0 if wanted == present else "services/v1 is stale: run `make protos`")
    for name in present.keys() - wanted.keys():
        (TARGET / name).unlink()
    for name, text in wanted.items():
        (TARGET / name).write_text(text)
