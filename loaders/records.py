"""The records that every reader yields, whatever the file's format."""

from msgspec import Struct


class GoAnnotation(Struct, frozen=True, gc=False):
    """One positive GO annotation. `evidence` is a GO code such as IDA, or empty if the source has none."""

    term: str
    evidence: str = ""
    reference: str = ""


class LocationComment(Struct, frozen=True, gc=False):
    """One location of a UniProt comment, such as "Nucleus, nucleolus", with its own ECO codes."""

    location: str
    evidence: tuple[str, ...] = ()
    references: tuple[str, ...] = ()
    topology: str = ""
    isoform: str = ""


class SequenceFeature(Struct, frozen=True, gc=False):
    """A stretch of a sequence; positions count from 1 and include the end."""

    kind: str
    start: int
    end: int
    note: str = ""


class ProteinRecord(Struct, frozen=True, gc=False, kw_only=True):
    """A protein. Fields that the format lacks stay empty.

    `accession` is the UniProt accession, or the header's first word in other FASTA files.
    `status` is "ok", or why the sequence cannot be predicted. `notes` tell what cleaning changed.
    """

    accession: str
    sequence: str
    status: str = "ok"
    notes: tuple[str, ...] = ()
    entry_name: str = ""
    name: str = ""
    gene: str = ""
    synonyms: tuple[str, ...] = ()
    organism: str = ""
    taxon: int | None = None
    reviewed: bool | None = None
    secondary_accessions: tuple[str, ...] = ()
    cross_references: tuple[tuple[str, str], ...] = ()  # (database, id)
    go: tuple[GoAnnotation, ...] = ()
    locations: tuple[LocationComment, ...] = ()
    features: tuple[SequenceFeature, ...] = ()  # signal-peptide, transit-peptide, transmembrane
