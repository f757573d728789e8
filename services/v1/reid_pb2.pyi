import datetime

from google.protobuf import timestamp_pb2 as _timestamp_pb2
from . import passages_pb2 as _passages_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Filters(_message.Message):
    __slots__ = ("cameras", "vehicle_classes", "body_types", "colours", "makes", "models", "services", "axle_counts", "since", "until", "viewpoints", "attributes")
    class AttributesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: Values
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[Values, _Mapping]] = ...) -> None: ...
    CAMERAS_FIELD_NUMBER: _ClassVar[int]
    VEHICLE_CLASSES_FIELD_NUMBER: _ClassVar[int]
    BODY_TYPES_FIELD_NUMBER: _ClassVar[int]
    COLOURS_FIELD_NUMBER: _ClassVar[int]
    MAKES_FIELD_NUMBER: _ClassVar[int]
    MODELS_FIELD_NUMBER: _ClassVar[int]
    SERVICES_FIELD_NUMBER: _ClassVar[int]
    AXLE_COUNTS_FIELD_NUMBER: _ClassVar[int]
    SINCE_FIELD_NUMBER: _ClassVar[int]
    UNTIL_FIELD_NUMBER: _ClassVar[int]
    VIEWPOINTS_FIELD_NUMBER: _ClassVar[int]
    ATTRIBUTES_FIELD_NUMBER: _ClassVar[int]
    cameras: _containers.RepeatedScalarFieldContainer[str]
    vehicle_classes: _containers.RepeatedScalarFieldContainer[str]
    body_types: _containers.RepeatedScalarFieldContainer[str]
    colours: _containers.RepeatedScalarFieldContainer[str]
    makes: _containers.RepeatedScalarFieldContainer[str]
    models: _containers.RepeatedScalarFieldContainer[str]
    services: _containers.RepeatedScalarFieldContainer[str]
    axle_counts: _containers.RepeatedScalarFieldContainer[int]
    since: _timestamp_pb2.Timestamp
    until: _timestamp_pb2.Timestamp
    viewpoints: _containers.RepeatedScalarFieldContainer[str]
    attributes: _containers.MessageMap[str, Values]
    def __init__(self, cameras: _Optional[_Iterable[str]] = ..., vehicle_classes: _Optional[_Iterable[str]] = ..., body_types: _Optional[_Iterable[str]] = ..., colours: _Optional[_Iterable[str]] = ..., makes: _Optional[_Iterable[str]] = ..., models: _Optional[_Iterable[str]] = ..., services: _Optional[_Iterable[str]] = ..., axle_counts: _Optional[_Iterable[int]] = ..., since: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., until: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., viewpoints: _Optional[_Iterable[str]] = ..., attributes: _Optional[_Mapping[str, Values]] = ...) -> None: ...

class Values(_message.Message):
    __slots__ = ("values",)
    VALUES_FIELD_NUMBER: _ClassVar[int]
    values: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, values: _Optional[_Iterable[str]] = ...) -> None: ...

class SearchRequest(_message.Message):
    __slots__ = ("picture", "passage", "text", "filters", "limit")
    PICTURE_FIELD_NUMBER: _ClassVar[int]
    PASSAGE_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    FILTERS_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    picture: bytes
    passage: str
    text: str
    filters: Filters
    limit: int
    def __init__(self, picture: _Optional[bytes] = ..., passage: _Optional[str] = ..., text: _Optional[str] = ..., filters: _Optional[_Union[Filters, _Mapping]] = ..., limit: _Optional[int] = ...) -> None: ...

class SearchResponse(_message.Message):
    __slots__ = ("matches",)
    MATCHES_FIELD_NUMBER: _ClassVar[int]
    matches: _containers.RepeatedCompositeFieldContainer[Match]
    def __init__(self, matches: _Optional[_Iterable[_Union[Match, _Mapping]]] = ...) -> None: ...

class Match(_message.Message):
    __slots__ = ("passage", "similarity", "match_probability")
    PASSAGE_FIELD_NUMBER: _ClassVar[int]
    SIMILARITY_FIELD_NUMBER: _ClassVar[int]
    MATCH_PROBABILITY_FIELD_NUMBER: _ClassVar[int]
    passage: _passages_pb2.Passage
    similarity: float
    match_probability: float
    def __init__(self, passage: _Optional[_Union[_passages_pb2.Passage, _Mapping]] = ..., similarity: _Optional[float] = ..., match_probability: _Optional[float] = ...) -> None: ...

class GetPassageRequest(_message.Message):
    __slots__ = ("id",)
    ID_FIELD_NUMBER: _ClassVar[int]
    id: str
    def __init__(self, id: _Optional[str] = ...) -> None: ...

class GetPassageResponse(_message.Message):
    __slots__ = ("passage",)
    PASSAGE_FIELD_NUMBER: _ClassVar[int]
    passage: _passages_pb2.Passage
    def __init__(self, passage: _Optional[_Union[_passages_pb2.Passage, _Mapping]] = ...) -> None: ...

class GetPictureRequest(_message.Message):
    __slots__ = ("image",)
    IMAGE_FIELD_NUMBER: _ClassVar[int]
    image: str
    def __init__(self, image: _Optional[str] = ...) -> None: ...

class GetPictureResponse(_message.Message):
    __slots__ = ("jpeg",)
    JPEG_FIELD_NUMBER: _ClassVar[int]
    jpeg: bytes
    def __init__(self, jpeg: _Optional[bytes] = ...) -> None: ...

class ListJourneysRequest(_message.Message):
    __slots__ = ("since", "until", "passage", "limit", "cameras")
    SINCE_FIELD_NUMBER: _ClassVar[int]
    UNTIL_FIELD_NUMBER: _ClassVar[int]
    PASSAGE_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    CAMERAS_FIELD_NUMBER: _ClassVar[int]
    since: _timestamp_pb2.Timestamp
    until: _timestamp_pb2.Timestamp
    passage: str
    limit: int
    cameras: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, since: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., until: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., passage: _Optional[str] = ..., limit: _Optional[int] = ..., cameras: _Optional[_Iterable[str]] = ...) -> None: ...

class ListJourneysResponse(_message.Message):
    __slots__ = ("journeys",)
    JOURNEYS_FIELD_NUMBER: _ClassVar[int]
    journeys: _containers.RepeatedCompositeFieldContainer[Journey]
    def __init__(self, journeys: _Optional[_Iterable[_Union[Journey, _Mapping]]] = ...) -> None: ...

class Journey(_message.Message):
    __slots__ = ("links",)
    LINKS_FIELD_NUMBER: _ClassVar[int]
    links: _containers.RepeatedCompositeFieldContainer[Link]
    def __init__(self, links: _Optional[_Iterable[_Union[Link, _Mapping]]] = ...) -> None: ...

class Link(_message.Message):
    __slots__ = ("minute", "earlier", "later", "earlier_camera", "later_camera", "earlier_epoch_s", "later_epoch_s", "earlier_class", "later_class", "probability")
    MINUTE_FIELD_NUMBER: _ClassVar[int]
    EARLIER_FIELD_NUMBER: _ClassVar[int]
    LATER_FIELD_NUMBER: _ClassVar[int]
    EARLIER_CAMERA_FIELD_NUMBER: _ClassVar[int]
    LATER_CAMERA_FIELD_NUMBER: _ClassVar[int]
    EARLIER_EPOCH_S_FIELD_NUMBER: _ClassVar[int]
    LATER_EPOCH_S_FIELD_NUMBER: _ClassVar[int]
    EARLIER_CLASS_FIELD_NUMBER: _ClassVar[int]
    LATER_CLASS_FIELD_NUMBER: _ClassVar[int]
    PROBABILITY_FIELD_NUMBER: _ClassVar[int]
    minute: int
    earlier: str
    later: str
    earlier_camera: str
    later_camera: str
    earlier_epoch_s: float
    later_epoch_s: float
    earlier_class: str
    later_class: str
    probability: float
    def __init__(self, minute: _Optional[int] = ..., earlier: _Optional[str] = ..., later: _Optional[str] = ..., earlier_camera: _Optional[str] = ..., later_camera: _Optional[str] = ..., earlier_epoch_s: _Optional[float] = ..., later_epoch_s: _Optional[float] = ..., earlier_class: _Optional[str] = ..., later_class: _Optional[str] = ..., probability: _Optional[float] = ...) -> None: ...
