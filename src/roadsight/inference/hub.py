"""Fetches models from the Hugging Face hub, once, into a cache folder."""

import hashlib
import logging
import shutil
from dataclasses import dataclass
from pathlib import Path

from roadsight.errors import ModelError
from roadsight.inference.model import bundled

log = logging.getLogger(__name__)

HUB_PREFIX = "hf://"
WEIGHTS_FILE = "model.safetensors"


@dataclass(frozen=True)
class HubGraph:
    """A bundled ONNX graph whose weights are byte ranges of a hub repository's
    safetensors file, so that running it needs no torch and no conversion."""

    graph: str
    repository: str
    weights_sha256: str

    def fetch(self) -> Path:
        from huggingface_hub.constants import HF_ASSETS_CACHE

        # The runtimes follow no link to external data, and the hub's cache is links.
        folder = Path(HF_ASSETS_CACHE, "roadsight", self.weights_sha256[:16])
        graph = folder / self.graph
        if not (folder / WEIGHTS_FILE).exists() or not graph.exists():
            log.info("Fetching %s, once, into %s", self.repository, folder)
            with _download(self.repository, WEIGHTS_FILE, folder).open("rb") as file:
                digest = hashlib.file_digest(file, "sha256").hexdigest()
            if digest != self.weights_sha256:
                shutil.rmtree(folder)
                raise ModelError(
                    f"{self.repository}: its weights are not the expected ones"
                )
        if not graph.exists() or graph.read_bytes() != bundled(self.graph).read_bytes():
            shutil.copyfile(bundled(self.graph), graph)
        return graph


def fetch_onnx(address: str) -> Path:
    """`address` is hf://owner/name/path/to/model.onnx."""
    parts = address.removeprefix(HUB_PREFIX).split("/", 2)
    if len(parts) < 3:
        raise ModelError(f"{address}: expected {HUB_PREFIX}owner/name/file.onnx")
    return _download("/".join(parts[:2]), parts[2], None)


def _download(repository: str, file_name: str, folder: Path | None) -> Path:
    from huggingface_hub import hf_hub_download  # Slow to import, and seldom needed.

    try:
        return Path(hf_hub_download(repository, file_name, local_dir=folder))
    except Exception as error:  # Its HTTP client's errors pass through it unwrapped.
        reason = str(error).strip().splitlines()[0]
        raise ModelError(
            f"{repository}: cannot fetch {file_name} from huggingface.co ({reason}); "
            "the `fast` preset needs no network"
        ) from error
