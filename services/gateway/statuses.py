"""HTTP's statuses and their equals in gRPC."""

from http import HTTPStatus

from grpc import StatusCode

from roadsight.api.server.refusals import RefusedError

from ..common.calls import StatusError

_CODES = {
    HTTPStatus.UNAUTHORIZED: StatusCode.UNAUTHENTICATED,
    HTTPStatus.FORBIDDEN: StatusCode.PERMISSION_DENIED,
    HTTPStatus.NOT_FOUND: StatusCode.NOT_FOUND,
    HTTPStatus.CONFLICT: StatusCode.FAILED_PRECONDITION,
    HTTPStatus.CONTENT_TOO_LARGE: StatusCode.INVALID_ARGUMENT,
    HTTPStatus.UNPROCESSABLE_CONTENT: StatusCode.INVALID_ARGUMENT,
    HTTPStatus.TOO_MANY_REQUESTS: StatusCode.RESOURCE_EXHAUSTED,
    HTTPStatus.SERVICE_UNAVAILABLE: StatusCode.UNAVAILABLE,
}
_STATUSES = {code: status for status, code in _CODES.items()}


def for_grpc(error: RefusedError) -> StatusError:
    return StatusError(_CODES[error.status], str(error))


def for_http(error: StatusError) -> RefusedError:
    status = _STATUSES.get(error.code, HTTPStatus.SERVICE_UNAVAILABLE)
    return RefusedError(status, str(error))
