"""Which kind of cell a record comes from."""

from loaders.errors import LocdbError
from loaders.records import ProteinRecord
from loaders.taxonomy import Taxonomy
from predictors.compartments import Group
from predictors.organisms import group_of


class GroupFinder:
    """A record's kind of cell: from the taxon given, else its own taxon, else its organism's name."""

    def __init__(self, taxon: int | None, taxonomy: Taxonomy | None = None) -> None:
        self._taxonomy = Taxonomy.bundled() if taxonomy is None else taxonomy
        self._given = None if taxon is None else group_of(self._taxonomy.lineage(taxon))
        if taxon is not None and self._given is None:
            raise LocdbError(
                f"The taxon {taxon} is not an organism that locdb knows. Give its species or a higher clade, "
                "such as 33208 (animals), 4751 (fungi), 33090 (plants), 2759 (eukaryotes), 2 (bacteria) or "
                "2157 (archaea)."
            )

    def of(self, record: ProteinRecord) -> Group | None:
        if self._given:
            return self._given
        known = record.taxon in self._taxonomy or not record.organism
        return group_of(
            self._taxonomy.lineage(record.taxon if known else self._taxonomy.find(record.organism))
        )
