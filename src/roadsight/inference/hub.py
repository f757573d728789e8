"""Fetches models from the Hugging Face hub, once, into a cache folder."""

import hashlib
import logging
from dataclasses import dataclass
from pathlib import Path

from roadsight.drafts import write_whole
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
        graph = self.fetch_file(WEIGHTS_FILE, self.weights_sha256).with_name(self.graph)
        content = bundled(self.graph).read_bytes()
        if not graph.exists() or graph.read_bytes() != content:
            write_whole(graph, content)
        return graph

    def fetch_file(self, name: str, sha256: str) -> Path:
        """A file of the repository, checked when it is first fetched."""
        # The runtimes follow no link to external data, and the hub's cache is links.
        folder = cache_folder() / self.weights_sha256[:16]
        path, checked = folder / name, folder / f"{name}.checked"
        if not path.exists():
            log.info("Fetching %s of %s, once, into %s", name, self.repository, folder)
            checked.unlink(missing_ok=True)
            _download(self.repository, name, folder)
        if not checked.exists():
            with path.open("rb") as file:
                digest = hashlib.file_digest(file, "sha256").hexdigest()
            if digest != sha256:
                path.unlink()
                raise ModelError(f"{self.repository}: {name} is not the expected one")
            checked.touch()
        return path


def cache_folder() -> Path:
    from huggingface_hub.constants import HF_ASSETS_CACHE

    return Path(HF_ASSETS_CACHE, "roadsight")


def bound_timeout() -> None:
    """The hub's client overflows where HF_HUB_ETAG_TIMEOUT is set to wait for ever."""
    from huggingface_hub import constants

    constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, 86_400)


def model_file(name: str | None, ours: str) -> Path:
    """The file or hub address that a user named, or else the bundled file `ours`."""
    return bundled(ours) if name is None else named_file(name)


def named_file(name: str) -> Path:
    return fetch_onnx(name) if name.startswith(HUB_PREFIX) else Path(name)


def fetch_onnx(address: str) -> Path:
    """`address` is hf://owner/name/path/to/model.onnx."""
    parts = address.removeprefix(HUB_PREFIX).split("/", 2)
    if len(parts) < 3:
        raise ModelError(f"{address}: expected {HUB_PREFIX}owner/name/file.onnx")
    return _download("/".join(parts[:2]), parts[2], None)


def _download(repository: str, file_name: str, folder: Path | None) -> Path:
    from huggingface_hub import hf_hub_download  # Slow to import, and seldom needed.

    bound_timeout()
    try:
        return Path(hf_hub_download(repository, file_name, local_dir=folder))
    except Exception as error:  # Its HTTP client's errors pass through it unwrapped.
        reason = str(error).strip().splitlines()[0]
        raise ModelError(
            f"{repository}: cannot fetch {file_name} from huggingface.co ({reason}); "
            "the `fast` preset needs no network"
        ) from error
