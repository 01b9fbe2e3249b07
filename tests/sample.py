"""A small release of three organisms, for tests. The predictions are made up; the names are UniProt's.

LOCDB_HOME=/tmp/site python -m tests.sample    # publishes it there, for work on the pages
"""

# ruff: noqa: E501
import random
from functools import cache
from pathlib import Path

from loaders.ontology import Ontology
from loaders.records import GoAnnotation, LocationComment, ProteinRecord, SequenceFeature
from predictors import prediction as p
from predictors.compartments import COMPARTMENTS, SUBNUCLEAR, Group
from predictors.sequences import RESIDUES

HUMAN, YEAST, E_COLI = "UP000005640", "UP000002311", "UP000000625"
ORGANISMS = {
    HUMAN: (9606, "Homo sapiens", "HUMAN", Group.ANIMAL),
    YEAST: (559292, "Saccharomyces cerevisiae (strain ATCC 204508 / S288c)", "YEAST", Group.FUNGUS),
    E_COLI: (83333, "Escherichia coli (strain K12)", "ECOLI", Group.DIDERM),
}
ONTOLOGY_FILE = Path(__file__).with_name("data") / "sample.obo"

# Accession, entry name, genes (the first is the main one), name, calls as slug:index, curated as slug:code.
TABLES = {
    HUMAN: [
        ("P04637", "P53", "TP53 P53", "Cellular tumor antigen p53", "nucleus:9 cytoplasm:5 nucleoplasm:7 pml-body:3", "nucleoplasm:IDA cytoplasm:IEA"),
        ("P38398", "BRCA1", "BRCA1 RNF53", "Breast cancer type 1 susceptibility protein", "nucleus:8 nucleoplasm:6", "nucleus:IDA"),
        ("P06748", "NPM", "NPM1 NPM", "Nucleophosmin", "nucleus:10 nucleolus:9", "nucleolus:IDA"),
        ("P29590", "PML", "PML TRIM19", "Protein PML", "nucleus:9 pml-body:8", "pml-body:IDA"),
        ("Q01130", "SRSF2", "SRSF2 SFRS2", "Serine/arginine-rich splicing factor 2", "nucleus:10 nuclear-speckle:9", "nuclear-speckle:IEA"),
        ("P02545", "LMNA", "LMNA LMN1", "Prelamin-A/C", "nucleus:7 nuclear-lamina:8", "nuclear-lamina:TAS"),
        ("P62805", "H4", "H4C1", "Histone H4", "nucleus:10 chromatin:10", ""),
        ("P62829", "RL23", "RPL23", "Large ribosomal subunit protein uL14", "cytoplasm:8 nucleus:4 nucleolus:5", "cytoplasm:IDA"),
        ("P39023", "RL3", "RPL3", "Large ribosomal subunit protein uL3", "nucleus:8 cytoplasm:7 nucleolus:8", ""),
        ("P04406", "G3P", "GAPDH GAPD", "Glyceraldehyde-3-phosphate dehydrogenase", "cytoplasm:9", "cytoplasm:IDA nucleus:ISS"),
        ("P60709", "ACTB", "ACTB", "Actin, cytoplasmic 1", "cytoskeleton:9", "cytoskeleton:IDA"),  # a child alone
        ("P01308", "INS", "INS", "Insulin", "extracellular:10", "extracellular:IDA"),
        ("P00533", "EGFR", "EGFR ERBB1", "Epidermal growth factor receptor", "cell-membrane:9", "cell-membrane:IDA"),
        ("P07339", "CATD", "CTSD", "Cathepsin D", "lysosome-vacuole:7 lysosome:7", "lysosome:IDA"),
        ("P04040", "CATA", "CAT", "Catalase", "cytoplasm:3", "peroxisome:IDA"),  # the channels disagree
        ("P11021", "BIP", "HSPA5 GRP78", "Endoplasmic reticulum chaperone BiP", "endoplasmic-reticulum:10", ""),
        ("Q08379", "GOGA2", "GOLGA2", "Golgin subfamily A member 2", "golgi-apparatus:6", "golgi-apparatus:IEA"),
        ("P10809", "CH60", "HSPD1 HSP60", "60 kDa heat shock protein, mitochondrial", "mitochondrion:10", "mitochondrion:IDA"),
        ("Q15019", "SEPT2", "SEPTIN2 SEPT2", "Septin-2", "cytoplasm:8 cytoskeleton:6", ""),  # a date, to Excel
        ("P31946", "1433B", "YWHAB", "14-3-3 protein beta/alpha", "cytoplasm:9", ""),
        ("P61981", "1433G", "YWHAG", "14-3-3 protein gamma", "cytoplasm:8", ""),
        ("P01858", "TUFT", "", "Phagocytosis-stimulating peptide", "", ""),  # too short to predict
    ],
    YEAST: [
        ("P15646", "FBRL", "NOP1 LOT3", "rRNA 2'-O-methyltransferase fibrillarin", "nucleus:10 nucleolus:10", "nucleolus:IDA"),
        ("P14126", "RL3", "RPL3 TCM1", "Large ribosomal subunit protein uL3", "cytoplasm:9", "cytoplasm:HDA"),
        ("P60010", "ACT", "ACT1", "Actin", "cytoplasm:9 cytoskeleton:9", "cytoskeleton:IDA"),
        ("P19882", "HSP60", "HSP60 MIF4", "Heat shock protein 60, mitochondrial", "mitochondrion:9", "mitochondrion:IDA"),
        ("P07267", "CARP", "PEP4", "Saccharopepsin", "lysosome-vacuole:8 vacuole:8", "vacuole:IDA"),
        ("P15202", "CATA", "CTA1", "Peroxisomal catalase A", "peroxisome:7 mitochondrion:2", ""),
    ],
    E_COLI: [
        ("P0A910", "OMPA", "ompA tolG", "Outer membrane protein A", "outer-membrane:10", "outer-membrane:IDA"),
        ("P0AEX9", "MALE", "malE", "Maltose/maltodextrin-binding periplasmic protein", "periplasm:9", "periplasm:IDA"),
        ("P0A6F5", "CH60", "groEL mopA", "Chaperonin GroEL", "cytoplasm:10", "cytoplasm:IEA"),
        ("P02920", "LACY", "lacY", "Lactose permease", "cell-membrane:10", ""),
    ],
}  # fmt: skip
EXTRAS = {
    "P04637": {
        "secondary_accessions": ("Q15086", "Q15087"),
        "cross_references": (("Ensembl", "ENSG00000141510.20"), ("RefSeq", "NP_000537.3")),
        "locations": (
            LocationComment("Nucleus, PML body", ("ECO:0000269",), ("PubMed:11025664",)),
            LocationComment("Cytoplasm", isoform="Isoform 2"),
        ),
    },
    # Stands for a demerged accession, which several entries share.
    "P31946": {"secondary_accessions": ("P29358",)},
    "P61981": {"secondary_accessions": ("P29358",)},
    "P01308": {"features": (SequenceFeature("signal-peptide", 1, 24),)},
    "P01858": {"sequence": "TKPR", "status": "too-short", "notes": ("4 residues are too few to judge",)},
    "P15646": {"cross_references": (("locus", "YDL014W"), ("SGD", "S000002172"))},
    "P0A910": {"cross_references": (("locus", "b0957"),)},
}


@cache
def ontology():
    return Ontology.from_obo(ONTOLOGY_FILE)


def entry(proteome, accession, mnemonic="", genes="", name="", calls="cytoplasm:5", curated="", **fields):
    """A (ProteinRecord, Prediction), from a row like those of TABLES."""
    taxon, organism, species, group = ORGANISMS[proteome]
    generator = random.Random(accession)
    gene, *synonyms = genes.split() or [""]
    annotations = [each.split(":") for each in curated.split()]
    defaults = {
        "sequence": "M" + "".join(generator.choices(RESIDUES, k=generator.randint(100, 500))),
        "entry_name": f"{mnemonic or accession}_{species}",
        "go": tuple(GoAnnotation(COMPARTMENTS[slug].go_id, code, "PMID:1") for slug, code in annotations),
        "taxon": taxon,
        "organism": organism,
        "reviewed": True,
    }
    record = ProteinRecord(
        accession=accession, name=name, gene=gene, synonyms=tuple(synonyms), **defaults | fields
    )
    if record.status != "ok":
        return record, p.Prediction(status=record.status, method="fused", group=group.value)
    return record, _prediction(record, group, [each.split(":") for each in calls.split()])


def _prediction(record, group, indices):
    """Proteins with curated locations have their own reference entry; of the rest, the surest have homologs."""
    calls = [
        p.Call(slug, int(index) / 10 - 0.03, int(index), 0.48 + int(index) / 20) for slug, index in indices
    ]
    subnuclear = tuple(call for call in calls if call.compartment in SUBNUCLEAR)
    scores = dict.fromkeys(group.compartments, 0.02) | {call.compartment: call.probability for call in calls}
    basis = "own-entry" if record.go else "homologs" if calls[0].reliability_index > 8 else "sequence"
    homologs = (p.Homolog("P02340", 0.77, 1e-80, 310.0, 0.98), p.Homolog("P10361", 0.41, 2e-21, 95.5, 0.6))
    if basis == "own-entry":
        homologs = (p.Homolog(record.accession, 1.0, 0.0, 800.0, 1.0, own_entry=True), *homologs)
    terms = [COMPARTMENTS[call.compartment].go_id for call in calls]
    shared = tuple(p.SharedTerm(term, ontology().name(term), 5.0) for term in terms)
    with_homologs = {
        "homologs": homologs,
        "terms": tuple(p.TermSource(t, ontology().name(t), "C", (homologs[0].accession,)) for t in terms),
        "neighbour": p.Neighbour("P02340", (calls[0].compartment,), 12.5, shared),
        "subnuclear_neighbour": p.Neighbour("P10361", (subnuclear[0].compartment,), 9.0, shared)
        if subnuclear
        else None,
    }
    levels = {"subcellular": {slug: score for slug, score in scores.items() if slug not in SUBNUCLEAR}}
    if subnuclear:
        levels["subnuclear"] = {slug: score for slug, score in scores.items() if slug in SUBNUCLEAR}
    evidence = p.Evidence(
        modules=tuple(p.ModuleVerdict(m, *level) for m in ("profile", "go") for level in levels.items()),
        decided_by="profile" if basis == "sequence" else "go",
        subnuclear_decided_by="go" if subnuclear else "",
        membrane_probability=0.95 if "membrane" in calls[0].compartment else 0.04,
        signals=(SequenceFeature("hydrophobic-segment", 5, 25),)
        if "membrane" in calls[0].compartment
        else (),
        **({} if basis == "sequence" else with_homologs),
    )
    return p.Prediction(
        method="fused",
        group=group.value,
        calls=tuple(call for call in calls if call not in subnuclear),
        subnuclear_calls=subnuclear,
        probabilities=scores,
        basis=basis,
        in_training_set=record.accession in ("P04637", "P15646"),
        evidence=evidence,
    )


def entries():
    """{proteome: [(ProteinRecord, Prediction)]}"""
    return {
        proteome: [entry(proteome, *row, **EXTRAS.get(row[0], {})) for row in rows]
        for proteome, rows in TABLES.items()
    }


def publish_entries(proteomes, name=None, carry_over=True):
    """Load {proteome: entries} as `build` does once it has predictions, and publish them. Gives the Release."""
    from locdb.catalogue.loading import load_build
    from locdb.catalogue.models import Build, Release
    from locdb.releases.publishing import create_release, next_name, publish

    current = Release.objects.published()
    builds = list(current.builds.exclude(proteome__in=proteomes)) if current and carry_over else []
    for proteome, pairs in proteomes.items():
        record, prediction = pairs[0]
        build = Build(
            proteome=proteome, taxon_id=record.taxon, organism=record.organism, group=prediction.group
        )
        build.method, build.predictor = "fused", {"method": "fused", "fingerprint": "sample"}
        builds.append(load_build(build, pairs, [record.accession for record, _ in pairs], ontology()))
    release = create_release(name or next_name(), builds)
    publish(release)
    return release


if __name__ == "__main__":
    import os

    import django

    os.environ["DJANGO_SETTINGS_MODULE"] = "locdb.settings"
    django.setup()
    from locdb.catalogue.command import migrate

    migrate()
    print("Published", publish_entries(entries()))
