from locdb.catalogue.models.proteins import CuratedLocation, Identifier, Placement, Protein, ProteinDetail
from locdb.catalogue.models.releases import IDS_PER_BUILD, Build, BuildCount, Pointer, Release, ReleaseCount
from locdb.catalogue.models.vocabularies import GoTerm, Taxon, Word

__all__ = [
    "IDS_PER_BUILD",
    "Build",
    "BuildCount",
    "CuratedLocation",
    "GoTerm",
    "Identifier",
    "Placement",
    "Pointer",
    "Protein",
    "ProteinDetail",
    "Release",
    "ReleaseCount",
    "Taxon",
    "Word",
]
