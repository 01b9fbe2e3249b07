from tests import sample


def test_each_compartments_counts_are_the_totals_of_its_lists(client, release):
    rows = {row["slug"]: row for row in client.get("/api/v1/compartments?taxon=2759").json()["results"]}
    assert (rows["nucleolus"]["parent"], rows["periplasm"]["predicted"]) == ("nucleus", 0)
    for evidence in ("predicted", "curated", "experimental"):
        page = client.get(
            "/api/v1/proteins", {"taxon": 2759, "compartment": "cytoplasm", "evidence": evidence}
        )
        assert len(page.json()["results"]) == rows["cytoplasm"][evidence] > 0


def test_proteomes_by_taxon(client, release):
    lines = client.get("/api/v1/proteomes?taxon=4751&format=tsv").content.decode().splitlines()
    assert [(line.split("\t")[0], line.split("\t")[-1]) for line in lines[1:]] == [(sample.YEAST, "6")]


def test_releases_name_the_published_one_and_their_manifests(client, release):
    sample.publish_entries({"new": [sample.entry(sample.HUMAN, "X1")]}, "later")
    rows = client.get("/api/v1/releases").json()["results"]
    assert [(row["name"], row["published"], row["proteins"]) for row in rows] == [
        ("later", True, 33),
        ("sample", False, 32),
    ]
    assert b'"later"' in client.get(rows[0]["manifest"]).getvalue()
