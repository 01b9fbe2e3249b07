"""The curated channel: a record's GO annotations and location comments, as compartments."""

from loaders.ontology import Ontology
from loaders.records import ProteinRecord
from locdb.catalogue.models import CuratedLocation
from predictors.compartments import Group
from predictors.location_terms import compartments_of_go, compartments_of_location, is_experimental


def curated_locations(
    record: ProteinRecord, ontology: Ontology | None, group: Group | None
) -> list[CuratedLocation]:
    found = [
        CuratedLocation(
            compartment=compartment,
            source="UniProt",
            term=comment.location,
            evidence=comment.evidence,
            experimental=any(map(is_experimental, comment.evidence)),
            references=comment.references,
            topology=comment.topology,
            isoform=comment.isoform,
        )
        for comment in record.locations
        for compartment in compartments_of_location(comment.location, group)
    ]
    if ontology is None:
        return found
    return found + [
        CuratedLocation(
            compartment=compartment,
            source="GO",
            term=annotation.term,
            name=ontology.name(annotation.term),
            evidence=(annotation.evidence,) if annotation.evidence else (),
            experimental=is_experimental(annotation.evidence),
            references=tuple(filter(None, annotation.reference.split("|"))),
        )
        for annotation in record.go
        for compartment in compartments_of_go(annotation.term, ontology, group)
    ]
