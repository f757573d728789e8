"""Pictures in an S3 bucket. Its endpoint and keys come from the AWS_* variables."""

import re
from collections.abc import Collection, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import timedelta

from obstore.exceptions import BaseError
from obstore.store import S3Store

from roadsight.errors import StoreError, StoreUnavailableError, UsageError

_UPLOADS = 16
"""At once: each takes a round trip."""
_PATIENCE = timedelta(seconds=10)


class BucketPictures:
    def __init__(self, url: str) -> None:
        if not re.fullmatch(r"s3://[\w.-]+(/[^@?#]*)?", url):
            raise UsageError(
                "pictures go to a folder or to s3://BUCKET/PREFIX, with its keys in "
                "AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY"
            )
        self.place = url
        with self._explained():
            self._bucket = S3Store.from_url(
                url, retry_config={"max_retries": 4, "retry_timeout": _PATIENCE}
            )

    def put(self, jpegs: Mapping[str, bytes]) -> None:
        def upload(image: str) -> None:
            kind = {"Content-Type": "image/jpeg"}
            self._bucket.put(image, jpegs[image], attributes=kind)

        with self._explained(), ThreadPoolExecutor(_UPLOADS) as pool:
            list(pool.map(upload, jpegs))

    def get(self, image: str) -> bytes:
        with self._explained():
            try:
                return bytes(self._bucket.get(image).bytes())
            except FileNotFoundError:
                raise StoreError(f"{image}: no picture of this store") from None

    def remove(self, images: Collection[str]) -> None:
        if images:
            with self._explained():
                self._bucket.delete(list(images))

    def remove_under(self, prefix: str) -> None:
        with self._explained():
            for page in self._bucket.list(prefix, chunk_size=1000):
                self.remove([each["path"] for each in page])

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (BaseError, OSError) as error:
            # A refusal's body may repeat the request, with its session token.
            cause = str(error).partition("\n")[0].partition("<")[0].rstrip(": ")
            raise StoreUnavailableError(f"{self.place}: {cause:.400}") from None
