"""Cuts locdb/demo_data from the public data.

python scripts/cut_demo_data.py REFERENCE [--data ../shared/data] [--cache FOLDER]

REFERENCE is the folder that `locdb reference` built from Swiss-Prot 2014_01.
"""

import argparse
import gzip
from collections.abc import Iterable, Iterator
from pathlib import Path

from loaders.files import read_lines
from loaders.gaf import GoAnnotations
from loaders.obo import read_stanzas
from loaders.ontology import Ontology
from loaders.proteins import read_proteins
from loaders.records import ProteinRecord
from locdb import demo_data
from predictors.compartments import Group
from predictors.location_terms import compartments_of_go, is_experimental
from predictors.reference import Reference
from predictors.search import HomologSearch

SIZE, MAX_LENGTH = 1050, 600  # short proteins keep the demo quick
TEXTBOOK = """
TP53 BRCA1 MYC MDM2 RB1 JUN FOS STAT3 RELA ESR1 PCNA CDK1 CDK2 CDKN2A NPM1 NCL FBL H4C1 H3C1 H2AX CTCF HDAC1
SRSF1 SRSF2 PML SP100 DAXX SUMO1 LMNA LMNB1 EMD NUP62 RAN GAPDH ACTB TUBB TUBA1A VIM HBA1 HBB MB LDHA PKM SOD1
HSPA8 HSP90AA1 AKT1 MAPK1 KRAS HRAS PTEN CASP3 CTNNB1 SNCA CALM1 INS ALB TNF IL6 APOE LYZ EGFR ERBB2 CD4 APP
ADRB2 AQP1 RHO SLC2A1 CFTR ACE2 CYCS SOD2 ATP5F1B COX4I1 TOMM20 VDAC1 HSPD1 BCL2 BAX CS MT-CO1 CALR CANX HSPA5
P4HB SEC61A1 GOLGA2 B4GALT1 TGOLN2 CAT PEX5 PEX14 ACOX1 LAMP1 LAMP2 CTSD CTSB HEXA RPL3 RPL5 RPL11 RPL23 RPL7A
RPS3 RPS6 YWHAB MARCHF1 MTARC1 SEPTIN2
"""
_OBO_TAGS = ("id", "name", "namespace", "alt_id", "is_a", "relationship", "is_obsolete", "replaced_by")


def choose(proteins: list[ProteinRecord], ontology: Ontology) -> list[ProteinRecord]:
    """The textbook proteins, then for each compartment in turn its best-studied protein that is left."""
    chosen = {protein.accession: protein for protein in proteins if protein.gene in TEXTBOOK.split()}
    queues: dict[str, list[ProteinRecord]] = {}
    for protein in sorted(proteins, key=lambda each: (len(each.go), each.accession)):
        terms = [each.term for each in protein.go if is_experimental(each.evidence)]
        slugs = {slug for term in terms for slug in compartments_of_go(term, ontology, Group.ANIMAL)}
        if protein.status == "ok" and len(protein.sequence) <= MAX_LENGTH and len(slugs) <= 2:
            for slug in slugs:
                queues.setdefault(slug, []).append(protein)
    while len(chosen) < SIZE:
        for _, queue in sorted(queues.items()):
            if queue:
                chosen.setdefault(queue[-1].accession, queue.pop())
    return list(chosen.values())


def homologs(sequences: list[str], reference: Reference, cache: Path | None) -> list[int]:
    """Each protein's best hits, and the best that the stricter regimes leave visible."""
    entries: list[int] = []
    for _, hits in HomologSearch(reference, cache)(sequences):
        for max_identity, count in ((1.1, 5), (0.9, 5), (0.6, 3), (0.3, 2)):
            entries.extend(hits["entry"][hits["identity"] < max_identity][:count].tolist())
    return list(dict.fromkeys(entries))  # families stay together, and so compress well


def fasta_lines(path: Path, accessions: set[str]) -> Iterator[str]:
    keep = False
    for line in read_lines(path):
        keep = line.split("|")[1] in accessions if line.startswith(">") else keep
        if keep:
            yield line


def obo_lines(path: Path, ontology: Ontology, used: set[str]) -> Iterator[str]:
    """The terms in use and all cellular components, with their ancestors, so that depths do not change."""
    used = used | {term for term in ontology if ontology.aspect(term) == "C"}
    kept = used.union(*map(ontology.ancestors, used))
    yield f"format-version: 1.2\ndata-version: releases/{ontology.version}\n"
    for kind, tags in read_stanzas(path):
        if kind == "Term" and not kept.isdisjoint(tags["id"] + tags.get("alt_id", [])):
            tags["relationship"] = [
                each for each in tags.get("relationship", ()) if each.startswith("part_of")
            ]
            yield "\n[Term]\n"
            yield from (
                f"{tag}: {value.split(' ! ')[0]}\n" for tag in _OBO_TAGS for value in tags.get(tag, ())
            )


def write(path: Path, lines: Iterable[str]) -> None:
    path.write_bytes(gzip.compress("".join(lines).encode(), mtime=0))
    print(f"{path.name}: {path.stat().st_size:,} bytes")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reference", type=Reference)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--cache", type=Path)
    options = parser.parse_args()
    reference, ontology = options.reference, options.reference.ontology
    fasta, gaf = options.data / "proteomes/human-reviewed_9606.fasta.gz", options.data / "go/human.gaf.gz"

    proteins = choose(list(map(GoAnnotations([gaf], ontology).annotate, read_proteins(fasta))), ontology)
    accessions = {protein.accession for protein in proteins}
    write(demo_data.PROTEINS, fasta_lines(fasta, accessions))
    lines = [line for line in read_lines(gaf) if line[0] != "!" and line.split("\t")[1] in accessions]
    write(demo_data.GAF, ["!gaf-version: 2.1\n", *lines])

    entries = homologs([protein.sequence for protein in proteins], reference, options.cache)
    rows = [
        (reference.accession(e), "; ".join(reference.terms(e)), reference.sequence(e).decode())
        for e in entries
    ]
    write(
        demo_data.SWISSPROT,
        ("\t".join(row) + "\n" for row in [("Entry", "Gene Ontology IDs", "Sequence"), *rows]),
    )

    used = {line.split("\t")[4] for line in lines}.union(*map(reference.terms, entries))
    write(demo_data.ONTOLOGY, obo_lines(options.data / "go/go-basic.obo.gz", ontology, used))
    print(f"{len(proteins):,} proteins, {len(lines):,} annotations, {len(entries):,} reference entries")


if __name__ == "__main__":
    main()
