from . import reid_pb2 as _reid_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class GetStatusRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class GetStatusResponse(_message.Message):
    __slots__ = ("services",)
    class ServicesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    SERVICES_FIELD_NUMBER: _ClassVar[int]
    services: _containers.ScalarMap[str, str]
    def __init__(self, services: _Optional[_Mapping[str, str]] = ...) -> None: ...

class SearchPassagesRequest(_message.Message):
    __slots__ = ("image", "vehicle", "passage", "text", "confirmed", "rejected", "camera", "area", "near", "since", "until", "vehicle_class", "body_type", "colour", "make", "model", "service", "viewpoint", "axles", "attribute", "order", "limit", "cursor", "reason")
    IMAGE_FIELD_NUMBER: _ClassVar[int]
    VEHICLE_FIELD_NUMBER: _ClassVar[int]
    PASSAGE_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    CONFIRMED_FIELD_NUMBER: _ClassVar[int]
    REJECTED_FIELD_NUMBER: _ClassVar[int]
    CAMERA_FIELD_NUMBER: _ClassVar[int]
    AREA_FIELD_NUMBER: _ClassVar[int]
    NEAR_FIELD_NUMBER: _ClassVar[int]
    SINCE_FIELD_NUMBER: _ClassVar[int]
    UNTIL_FIELD_NUMBER: _ClassVar[int]
    VEHICLE_CLASS_FIELD_NUMBER: _ClassVar[int]
    BODY_TYPE_FIELD_NUMBER: _ClassVar[int]
    COLOUR_FIELD_NUMBER: _ClassVar[int]
    MAKE_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    SERVICE_FIELD_NUMBER: _ClassVar[int]
    VIEWPOINT_FIELD_NUMBER: _ClassVar[int]
    AXLES_FIELD_NUMBER: _ClassVar[int]
    ATTRIBUTE_FIELD_NUMBER: _ClassVar[int]
    ORDER_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    image: bytes
    vehicle: int
    passage: _containers.RepeatedScalarFieldContainer[str]
    text: str
    confirmed: _containers.RepeatedScalarFieldContainer[str]
    rejected: _containers.RepeatedScalarFieldContainer[str]
    camera: _containers.RepeatedScalarFieldContainer[str]
    area: _containers.RepeatedScalarFieldContainer[float]
    near: _containers.RepeatedScalarFieldContainer[float]
    since: str
    until: str
    vehicle_class: _containers.RepeatedScalarFieldContainer[str]
    body_type: _containers.RepeatedScalarFieldContainer[str]
    colour: _containers.RepeatedScalarFieldContainer[str]
    make: _containers.RepeatedScalarFieldContainer[str]
    model: _containers.RepeatedScalarFieldContainer[str]
    service: _containers.RepeatedScalarFieldContainer[str]
    viewpoint: _containers.RepeatedScalarFieldContainer[str]
    axles: _containers.RepeatedScalarFieldContainer[str]
    attribute: _containers.RepeatedScalarFieldContainer[str]
    order: str
    limit: int
    cursor: str
    reason: str
    def __init__(self, image: _Optional[bytes] = ..., vehicle: _Optional[int] = ..., passage: _Optional[_Iterable[str]] = ..., text: _Optional[str] = ..., confirmed: _Optional[_Iterable[str]] = ..., rejected: _Optional[_Iterable[str]] = ..., camera: _Optional[_Iterable[str]] = ..., area: _Optional[_Iterable[float]] = ..., near: _Optional[_Iterable[float]] = ..., since: _Optional[str] = ..., until: _Optional[str] = ..., vehicle_class: _Optional[_Iterable[str]] = ..., body_type: _Optional[_Iterable[str]] = ..., colour: _Optional[_Iterable[str]] = ..., make: _Optional[_Iterable[str]] = ..., model: _Optional[_Iterable[str]] = ..., service: _Optional[_Iterable[str]] = ..., viewpoint: _Optional[_Iterable[str]] = ..., axles: _Optional[_Iterable[str]] = ..., attribute: _Optional[_Iterable[str]] = ..., order: _Optional[str] = ..., limit: _Optional[int] = ..., cursor: _Optional[str] = ..., reason: _Optional[str] = ...) -> None: ...

class SearchPassagesResponse(_message.Message):
    __slots__ = ("matches", "next_cursor", "vehicles", "warnings")
    MATCHES_FIELD_NUMBER: _ClassVar[int]
    NEXT_CURSOR_FIELD_NUMBER: _ClassVar[int]
    VEHICLES_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    matches: _containers.RepeatedCompositeFieldContainer[_reid_pb2.Match]
    next_cursor: str
    vehicles: _containers.RepeatedCompositeFieldContainer[PicturedVehicle]
    warnings: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, matches: _Optional[_Iterable[_Union[_reid_pb2.Match, _Mapping]]] = ..., next_cursor: _Optional[str] = ..., vehicles: _Optional[_Iterable[_Union[PicturedVehicle, _Mapping]]] = ..., warnings: _Optional[_Iterable[str]] = ...) -> None: ...

class PicturedVehicle(_message.Message):
    __slots__ = ("xyxy", "vehicle_class")
    XYXY_FIELD_NUMBER: _ClassVar[int]
    VEHICLE_CLASS_FIELD_NUMBER: _ClassVar[int]
    xyxy: _containers.RepeatedScalarFieldContainer[float]
    vehicle_class: str
    def __init__(self, xyxy: _Optional[_Iterable[float]] = ..., vehicle_class: _Optional[str] = ...) -> None: ...
