import msgspec
import pytest

from loaders.errors import InputError
from loaders.ontology import Ontology

ROOT, WHOLE, PART, OWNER, REPLACED, _, OBSOLETE, PROCESS = (f"GO:{number:07}" for number in range(1, 9))


def test_only_is_a_and_part_of_are_followed_and_only_in_one_aspect(ontology):
    assert ontology.ancestors(PART) == {PART, WHOLE, ROOT}
    assert ontology.ancestors(OWNER) == {OWNER, ROOT}
    assert ontology.ancestors(PROCESS) == {PROCESS}


def test_depth_is_the_longest_path(ontology):
    assert [ontology.depth(term) for term in (ROOT, WHOLE, PART, PROCESS)] == [1, 2, 3, 1]


def test_old_ids_lead_to_current_ones(ontology):
    assert [ontology.resolve(t) for t in (WHOLE, "GO:0000020", REPLACED)] == [WHOLE] * 3
    assert (ontology.name(REPLACED), ontology.ancestors(REPLACED)) == ("term 2", {WHOLE, ROOT})
    for term in (OBSOLETE, "GO:9999999"):
        assert (ontology.resolve(term), ontology.ancestors(term), ontology.depth(term)) == (None, set(), 0)


def test_a_stored_ontology_opens_as_it_was(ontology, tmp_path):
    ontology.save(tmp_path / "stored")
    loaded = Ontology.load(tmp_path / "stored")
    assert (loaded.version, len(loaded), loaded.depth(REPLACED)) == ("2030-01-01", 5, 2)
    assert (loaded.name(PROCESS), loaded.aspect(PROCESS)) == ("a: b", "P")


def test_a_damaged_or_newer_stored_ontology_is_refused(ontology, tmp_path):
    path = tmp_path / "stored"
    ontology.save(path)
    path.write_bytes(
        msgspec.msgpack.encode(msgspec.msgpack.decode(path.read_bytes()) | {"format_version": 2})
    )
    with pytest.raises(InputError, match="format 2"):
        Ontology.load(path)
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(InputError, match="cannot be read"):
        Ontology.load(path)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("is_a: OTHER:1", "is_a: GO:0000099", "GO:0000099 is missing"),
        ("is_a: OTHER:1", "is_a: GO:0000003", "its own ancestor"),
        ("format-version: 1.2", "<html>", "web page"),
        ("format-version: 1.2", '{"graphs": []}', "not an OBO file"),
        ("[Term]", "[Other]", "no GO terms"),
    ],
)
def test_a_bad_file_is_refused_by_name(obo, old, new, cause):
    obo.write_text(obo.read_text().replace(old, new))
    with pytest.raises(InputError, match=f"go.obo: .*{cause}"):
        Ontology.from_obo(obo)
