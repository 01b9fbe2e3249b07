"""The sample that `locdb demo` builds. README.md gives its sources."""

from pathlib import Path

_FOLDER = Path(__file__).parent
PROTEINS = _FOLDER / "human-sample_9606.fasta.gz"
GAF = _FOLDER / "human-sample.gaf.gz"
SWISSPROT = _FOLDER / "swissprot-2014-sample.tsv.gz"
ONTOLOGY = _FOLDER / "go-sample.obo.gz"
