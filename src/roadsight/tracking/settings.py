"""The tracker's tuned numbers.

Lengths are in sizes of the vehicle's own box, and evidence is in nats (natural
logarithms of odds), so that one setting serves any resolution and frame rate.
"""

from typing import Self

from pydantic import Field, model_validator

from roadsight.settings import Settings


class TrackerSettings(Settings):
    """The defaults serve fixed and moving cameras, from 1 to 30 frames a second."""

    high_score: float = Field(
        0.3,
        gt=0,
        lt=1,
        description="Boxes from this score are preferred and can start tracks; lower "
        "ones only continue them. Higher: fewer false tracks, fewer far vehicles.",
    )
    neutral_score: float = Field(
        0.27,
        gt=0,
        lt=1,
        description="A score that speaks neither for nor against a vehicle. Higher: "
        "fewer tracks on signs and shadows, fewer on hard vehicles.",
    )
    confirm_evidence: float = Field(
        3.0,
        gt=0,
        description="The log-odds that a track's scores must add up to. Higher: fewer "
        "false tracks, fewer briefly seen vehicles.",
    )
    lone_score: float = Field(
        0.92,
        gt=0,
        description="A single box of this score is a track by itself. Higher: fewer "
        "doubles, fewer vehicles that only one frame shows.",
    )
    unmoved_score: float = Field(
        0.45,
        ge=0,
        le=1,
        description="A track that has never moved needs one score this high. Higher: "
        "fewer tracks on signs, fewer on far parked cars.",
    )
    duplicate_iou: float = Field(
        0.8,
        gt=0,
        le=1,
        description="Boxes that overlap this much are one vehicle. Higher: keeps more "
        "vehicles that hide each other, and more doubles.",
    )
    birth_iou: float = Field(
        0.5,
        gt=0,
        le=1,
        description="A box that overlaps a tracked one this much starts no track. "
        "Higher: finds half-hidden vehicles sooner, with more doubles.",
    )

    decide_after_s: float = Field(
        1.0,
        ge=0,
        description="How long a new track is watched before its gluing is decided. "
        "Higher: surer gluing, later output.",
    )
    max_delay_s: float = Field(
        2.0,
        ge=0,
        description="The longest that a detection is held back. Higher: keeps more of "
        "a doubtful track's start, with later output.",
    )
    coast_s: float = Field(
        1.0,
        ge=0,
        description="How long an unseen track competes for single boxes; after that "
        "only gluing resumes it. Higher: fewer breaks, more swaps.",
    )
    max_hidden_s: float = Field(
        4.0,
        gt=0,
        description="How long a moving vehicle may be hidden and keep its id. Higher: "
        "bridges more, ends tracks later, risks wrong gluing.",
    )
    max_hidden_standing_s: float = Field(
        120.0,
        ge=0,
        description="The same for a standing vehicle. Higher: fewer parked cars "
        "counted twice, more taken for the next in their place.",
    )
    hidden_per_stood: float = Field(
        15.0,
        ge=0,
        description="Seconds that a vehicle may be hidden for each that it has stood. "
        "Higher: as max_hidden_standing_s, for queues.",
    )
    standing_reach: float = Field(
        0.2,
        gt=0,
        description="How far a standing vehicle's edges may stray, in sizes. Higher: "
        "bears more jitter, takes crawling for standing.",
    )

    box_noise: float = Field(
        0.035,
        gt=0,
        description="The error of a sure detection's edges, in sizes; a score of 0.5 "
        "doubles it. Higher: steadier speeds, looser matching.",
    )
    box_noise_px: float = Field(
        0.7,
        gt=0,
        description="The least error of an edge. Higher: as box_noise, for tiny boxes.",
    )
    acceleration: float = Field(
        0.4,
        gt=0,
        description="How far any vehicle's velocity drifts in a second, in sizes a "
        "second. Higher: follows sudden starts, swaps more.",
    )
    manoeuvre: float = Field(
        0.4,
        ge=0,
        description="The further drift, as a share of its velocity. Higher: follows "
        "braking and turns, swaps more in fast traffic.",
    )
    turning: float = Field(
        0.22,
        ge=0,
        description="The share of that drift that may point any way. Higher: follows "
        "sharper turns, keeps to lanes less.",
    )
    reshaping: float = Field(
        0.1,
        gt=0,
        description="The drift of each edge by itself, in sizes a second. Higher: "
        "follows turning and half-hidden vehicles, trusts shape less.",
    )
    first_speed: float = Field(
        2.5,
        gt=0,
        description="The likely speed of an unknown vehicle, in sizes a second. "
        "Higher: links faster vehicles at low rates, and more strangers.",
    )
    first_growth: float = Field(
        0.06,
        ge=0,
        description="How fast its edges may spread, as a share of first_speed. Higher: "
        "links near, oncoming vehicles at low rates, trusts size less.",
    )
    flow_doubt: float = Field(
        0.1,
        gt=0,
        description="The weight of first_speed against the speeds lately seen at the "
        "same place. Higher: allows odd movers, links dense traffic worse at low "
        "rates.",
    )

    match_evidence: float = Field(
        -5.0,
        description="The least log-likelihood at which a box continues a track. "
        "Higher: fewer swaps, more breaks.",
    )
    low_score_evidence: float = Field(
        4.0,
        ge=0,
        description="How much more a box under high_score needs. Higher: tracks stray "
        "onto false boxes less, and break more.",
    )
    miss_evidence: float = Field(
        1.5,
        ge=0,
        description="The handicap of a track that the last frame missed. Higher: lost "
        "tracks steal less, and resume less.",
    )
    glue_evidence: float = Field(
        -3.0,
        description="The least log-odds at which a new track takes a lost one's id. "
        "Higher: fewer vehicles merged, more counted twice.",
    )
    camera_evidence: float = Field(
        5.0,
        ge=0,
        description="How much better a common shift must explain the boxes than a "
        "still camera. Higher: safer for fixed cameras, follows pans less.",
    )

    neutral_cosine: float = Field(
        0.65,
        gt=-1,
        lt=1,
        description="Descriptors this alike speak neither for nor against a match. "
        "Higher: fewer vehicles merged, more tracks broken.",
    )
    appearance_weight: float = Field(
        12.0,
        ge=0,
        description="Evidence for each unit of cosine from neutral_cosine. Higher: "
        "trusts the descriptor more, and motion less.",
    )
    appearance_full_px: float = Field(
        40.0,
        gt=0,
        description="Descriptors of boxes this large count in full, and of smaller "
        "ones by area. Higher: trusts far vehicles' looks less.",
    )

    @model_validator(mode="after")
    def _decides_within_the_delay(self) -> Self:
        if self.decide_after_s > self.max_delay_s:
            raise ValueError("decide_after_s must not exceed max_delay_s")
        return self
