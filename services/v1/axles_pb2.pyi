from . import passages_pb2 as _passages_pb2
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class CountAxlesRequest(_message.Message):
    __slots__ = ("picture",)
    PICTURE_FIELD_NUMBER: _ClassVar[int]
    picture: bytes
    def __init__(self, picture: _Optional[bytes] = ...) -> None: ...

class CountAxlesResponse(_message.Message):
    __slots__ = ("axles",)
    AXLES_FIELD_NUMBER: _ClassVar[int]
    axles: _passages_pb2.Axles
    def __init__(self, axles: _Optional[_Union[_passages_pb2.Axles, _Mapping]] = ...) -> None: ...
