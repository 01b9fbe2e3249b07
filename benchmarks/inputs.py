"""Reads every public sample file, compares the counts with those of other readers, and shows flat memory.

python benchmarks/inputs.py [../shared/data]
"""

import gzip
import io
import re
import sys
import tempfile
import time
import tracemalloc
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

from Bio import SeqIO, SwissProt
from Bio.UniProt.GOA import gafiterator

from loaders.gaf import read_gaf
from loaders.ontology import Ontology
from loaders.proteins import read_proteins

Counts = dict[str, int]


def text_of(path: Path) -> str:
    return gzip.decompress(path.read_bytes()).decode()


def our_proteins(path: Path) -> Counts:
    counts: Counter[str] = Counter()
    for record in read_proteins(path):
        counts.update(
            entries=1, residues=len(record.sequence), accessions=1 + len(record.secondary_accessions)
        )
        counts.update(go=len(record.go), locations=len(record.locations), taxa=record.taxon or 0)
        counts.update(transmembrane=sum(feature.kind == "transmembrane" for feature in record.features))
        counts.update(experimental=sum("ECO:0000269" in each.evidence for each in record.locations))
    return counts


def comment_counts(comments: list[str]) -> Counts:
    """Each statement before a note ends in a full stop."""
    texts = [each.partition(":")[2].partition("Note=")[0] for each in comments if each.startswith("SUBCELL")]
    texts = [re.sub(r"\[.*?\]:", "", text) for text in texts]
    texts = [re.sub(r"\{.*?\}", lambda tags: "!" * ("ECO:0000269" in tags[0]), text) for text in texts]
    statements = [statement for text in texts for statement in text.split(".")[:-1]]
    return {"locations": len(statements), "experimental": sum("!" in s.split(";")[0] for s in statements)}


def other_flat(path: Path) -> Counts:
    text = re.sub(r"^(\*\*.*)?\n", "", text_of(path), flags=re.M)  # Biopython refuses such lines
    records = list(SwissProt.parse(io.StringIO(text)))
    return {
        "entries": len(records),
        "residues": sum(len(r.sequence) for r in records),
        "accessions": sum(len(r.accessions) for r in records),
        "taxa": sum(int(r.taxonomy_id[0]) for r in records),
        "go": sum(link[0] == "GO" for r in records for link in r.cross_references),
        "transmembrane": sum(feature.type == "TRANSMEM" for r in records for feature in r.features),
        **comment_counts([comment for r in records for comment in r.comments]),
    }


def other_xml(path: Path) -> Counts:
    root = ElementTree.fromstring(text_of(path))
    paths = {
        "entries": "{*}entry",
        "accessions": "{*}entry/{*}accession",
        "go": "{*}entry/{*}dbReference[@type='GO']",
        "locations": ".//{*}subcellularLocation",
        "transmembrane": ".//{*}feature[@type='transmembrane region']",
    }
    residues = sum(int(each.attrib["length"]) for each in root.iterfind("{*}entry/{*}sequence"))
    return {name: len(root.findall(where)) for name, where in paths.items()} | {"residues": residues}


def other_fasta(path: Path) -> Counts:
    records = list(SeqIO.parse(io.StringIO(text_of(path)), "fasta"))
    return {"entries": len(records), "residues": sum(map(len, records))}


def other_tsv(path: Path) -> Counts:
    text = text_of(path)
    comments = re.findall(r"SUBCELLULAR LOCATION:.*?(?=; SUBCELLULAR LOCATION:|\t)", text)
    return {"entries": text.count("\n") - 1, **comment_counts(comments)}


def our_gaf(path: Path) -> Counts:
    counts: Counter[str] = Counter()
    for line in read_gaf(path):
        counts["lines"] += 1
        counts["negated"] += line.negated
        counts["ida"] += line.annotation.evidence == "IDA"
    return counts


def other_gaf(path: Path) -> Counts:
    rows = [(row["Qualifier"], row["Evidence"]) for row in gafiterator(io.StringIO(text_of(path)))]
    negated = sum("NOT" in "".join(qualifiers) for qualifiers, _ in rows)
    return {"lines": len(rows), "negated": negated, "ida": sum(code == "IDA" for _, code in rows)}


def our_obo(path: Path) -> Counts:
    ontology = Ontology.from_obo(path)
    return {"terms": len(ontology), "links": sum(len(ontology.parents(term)) for term in ontology)}


def other_obo(path: Path) -> Counts:
    stanzas = [each for each in text_of(path).split("\n[") if each.startswith("Term]")]
    current = [each for each in stanzas if "\nis_obsolete: true" not in each]
    links = sum(len(set(re.findall(r"^(?:is_a:|relationship: part_of) (GO:\d+)", s, re.M))) for s in current)
    return {"terms": len(current), "links": links}


def compare_counts(data: Path) -> bool:
    agreed = True
    for pattern, ours, other in (
        ("uniprot/formats/dat/*", our_proteins, other_flat),
        ("uniprot/formats/xml/*", our_proteins, other_xml),
        ("uniprot/formats/fasta/*", our_proteins, other_fasta),
        ("proteomes/*", our_proteins, other_fasta),
        ("uniprot/human-locations.tsv.gz", our_proteins, other_tsv),
        ("go/*.gaf.gz", our_gaf, other_gaf),
        ("go/*.obo.gz", our_obo, other_obo),
    ):
        totals: Counter[str] = Counter()
        for path in sorted(data.glob(pattern)):
            found, expected = ours(path), other(path)
            totals.update(files=1, **expected)
            if differences := {key: (found[key], n) for key, n in expected.items() if found[key] != n}:
                print(f"DIFFERENT {path.name}: {differences}")
                agreed = False
        agreed &= bool(totals)
        print(pattern, ", ".join(f"{n:,} {key}" for key, n in totals.items() if key != "taxa"))
    return agreed


def show_memory(data: Path) -> None:
    """The reader's peak allocation on a file and on ten times as much, and its speed beside Biopython's."""
    flat = text_of(data / "uniprot/formats/dat/biopython_multi_ex.txt.gz")
    xml = text_of(data / "uniprot/formats/xml/biopython_multi_ex.xml.gz")
    start, end = xml.index("<entry"), xml.rindex("</entry>") + len("</entry>")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "sample")
        for name, head, body, tail in (
            ("swiss", "", flat, ""),
            ("uniprot-xml", xml[:start], xml[start:end], xml[end:]),
        ):
            for copies in (5, 50):
                path.write_text(head + body * copies + tail)
                tracemalloc.start()
                entries = sum(1 for _ in read_proteins(path))
                print(f"{name}: {entries:,} entries, peak {tracemalloc.get_traced_memory()[1] / 1e6:.1f} MB")
                tracemalloc.stop()
            seconds = []
            for records in (read_proteins(path), SeqIO.parse(path, name)):
                began = time.process_time()
                sum(1 for _ in records)
                seconds.append(time.process_time() - began)
            print(f"{name}: {seconds[1] / seconds[0]:.1f} times as fast as Biopython")


if __name__ == "__main__":
    data_folder = Path(sys.argv[1] if len(sys.argv) > 1 else "../shared/data")
    all_agree = compare_counts(data_folder)
    show_memory(data_folder)
    sys.exit(not all_agree)
