"""Each regime hides what it should, and nothing more, with a real search."""

from dataclasses import replace

import pytest

from predictors.evaluation.experiment import Experiment
from predictors.evaluation.splits import homology_folds
from predictors.observation import Regime
from predictors.observer import Observer
from predictors.papers.goaa import GoAa
from tests import families

VISIBLE = {
    Regime.ANNOTATED: {"root", "close", "distant"},
    Regime.UNANNOTATED: {"distant"},
    Regime.NOVEL: set(),
}


@pytest.fixture(scope="module")
def experiment(tmp_path_factory):
    return Experiment(GoAa, families.proteins(), Observer(families.reference(tmp_path_factory)), "subnuclear")


def kinds(accessions, family):
    return {accession.removeprefix(family) for accession in accessions if accession.startswith(family)}


@pytest.mark.parametrize("regime", Regime)
def test_homologs(experiment, regime):
    query = experiment.queries(regime)[3]
    assert experiment.proteins[3].accession == "nucleolus.1.root"
    assert (
        kinds({each for sources in query.go_terms().values() for each in sources}, "nucleolus.1.")
        == VISIBLE[regime]
    )


@pytest.mark.parametrize("regime", Regime)
def test_training_neighbours_even_those_that_the_reference_lacks(experiment, regime):
    search, query = experiment.fit().search, experiment.queries(regime)[0]
    assert experiment.observer.reference.terms_of("nucleolus.0.close") is None
    # Lend the query a term that every protein has, so that only hiding can keep one out of reach.
    lent = families.observed(query.sequence, {"remote": (0.2, 0, ["GO:0005488"])})
    query = replace(lent, regime=regime, hidden=query.hidden)
    reached = [
        name for name, score in zip(search.accessions, search.similarities([query])[0], strict=True) if score
    ]
    assert kinds(reached, "nucleolus.0.") == VISIBLE[regime]
    assert kinds(reached, "nucleolus.1.") == VISIBLE[Regime.ANNOTATED]


def test_leave_one_out_never_consults_the_protein_itself(experiment):
    held_out = experiment.leave_one_out(list(Regime))
    for row, protein in enumerate(experiment.proteins):
        assert held_out[Regime.ANNOTATED][row].evidence.subnuclear_neighbour.accession != protein.accession
    bases = {regime: held_out[regime][3].basis for regime in Regime}
    assert bases == {"annotated": "own-entry", "unannotated": "homologs", "novel": "sequence"}


def test_homology_folds_keep_families_whole(experiment):
    for fold in homology_folds(experiment.proteins, experiment.identities, 4):
        train, test = (
            {experiment.proteins[row].accession.rpartition(".")[0] for row in rows} for rows in fold
        )
        assert test
        assert train.isdisjoint(test)
