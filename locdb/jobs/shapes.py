"""The bodies of the API's requests and answers."""

from datetime import datetime
from typing import Annotated, Any, Literal, TypedDict, cast

from msgspec import Meta, Struct

from locdb.api import shapes
from locdb.exports import PREDICT_COLUMNS
from locdb.jobs.models import Job
from locdb.jobs.similarity import FIGURES, Cutoffs
from locdb.lists.api import Taxon
from predictors.methods import METHODS

Sequences = Annotated[
    str,
    Meta(
        description="FASTA, or one bare sequence.",
        examples=[">ubiquitin\nMQIFVKTLTGKTITLEVEPSDTIENVKAKIQDKEGIPPDQQRLIFAGKQLEDGRTLSDYNIQKESTLHLVLRLRGG"],
    ),
]
Method: Any = Literal[tuple(METHODS)]
Status: Any = Literal[tuple(Job.Status.values)]

_KNOWN = shapes.ProteinWithEvidence.__annotations__ | {"id": str}
_DETAILS = ("method", "group", "in_training_set", "calls", "subnuclear_calls", "evidence")
JobResult: Any = cast(Any, TypedDict)(
    "JobResult", {name: _KNOWN[name] for name in (*PREDICT_COLUMNS, *_DETAILS)}
)
SimilarProtein: Any = cast(Any, TypedDict)(
    "SimilarProtein", shapes.Protein.__annotations__ | dict.fromkeys(FIGURES, float), total=False
)


class JobRequest(Struct, forbid_unknown_fields=True):
    """With no `taxon`, each header's organism counts. `email` gets the link, if the site sends mail."""

    sequences: Sequences
    taxon: Taxon | None = None
    method: Method | None = None
    email: Annotated[str, Meta(max_length=254)] | None = None


class JobState(Struct):
    """`results` is empty until the job is done. Then it is a page of them, and `next` leads to the rest."""

    id: str
    status: Status
    method: str
    taxon: int | None
    total: int
    done: int
    created: datetime
    expires: datetime
    url: str
    page: str
    message: str | None
    next: str | None
    results: list[JobResult]


class SimilarRequest(Cutoffs, forbid_unknown_fields=True):
    sequences: Sequences
    taxon: Taxon | None = None
    proteome: str | None = None


class SimilarToOne(Struct):
    """`status` is "ok", or why the record is no protein sequence."""

    query: str
    status: str
    hits: list[SimilarProtein]


class Similar(Struct):
    release: str
    results: list[SimilarToOne]
