"""Jobs through the API, with the worker's turns taken by hand."""

import gzip
import json
import shutil

import pytest
from django.utils import timezone

from loaders.fasta import parse_fasta
from locdb import predicting
from locdb.exports import FORMATS, export, flat_row
from locdb.jobs import api, running, submitting
from locdb.jobs.models import Job, JobSequence
from locdb.jobs.running import take_turn
from predictors.pipeline import Predictor

UBIQUITIN = "MQIFVKTLTGKTITLEVEPSDTIENVKAKIQDKEGIPPDQQRLIFAGKQLEDGRTLSDYNIQKESTLHLVLRLRGG"
MIXED = (
    f">=a/b\n{UBIQUITIN}\n>dna\n{'ACGT' * 20}\n>stop\nMKT*{UBIQUITIN}\n>empty\n>short\nMKT\n"
    f">=a/b\r\n{UBIQUITIN.lower()}*\r\n>odd\n{UBIQUITIN}XU\n"
)


def state(client, response):
    return client.get(response["Location"]).json()


def refusal(response):
    error = response.json()["error"]
    assert error["status"] == response.status_code
    return error["status"], error["code"]


def test_a_job_gives_what_the_predictor_does_in_every_format(client, submit, small_reference, monkeypatch):
    response = submit(MIXED, method="go-aa")
    job = response.json()
    assert (response.status_code, job["status"], job["done"], job["total"]) == (202, "queued", 4, 7)
    assert "No worker" in job["message"] and len(job["id"]) == 32
    assert refusal(client.get(f"{job['url']}?format=tsv")) == (409, "not_done")
    assert take_turn(quick=True) and not take_turn(quick=True)

    results = state(client, response)["results"]
    assert [each["status"] for each in results] == [
        "ok",
        "nucleotide",
        "internal-stop",
        "empty",
        "too-short",
        "ok",
        "ok",
    ]
    assert results[0] == results[5] and results[0]["evidence"]["modules"] and results[6]["notes"]
    pairs = Predictor("go-aa", small_reference).predict(parse_fasta(MIXED), 9606)
    rows = [flat_row(record, prediction, taxon=9606) for record, prediction in pairs]
    for name in FORMATS:
        for address in (job["url"], job["page"]):
            assert client.get(f"{address}?format={name}").getvalue() == b"".join(export(name, rows))
    assert {client.get(f"{job['page']}/{number}").status_code for number in range(1, 8)} == {200}
    assert client.get(f"{job['page']}/8").status_code == 404

    monkeypatch.setattr(api, "PAGE_SIZE", 4)
    first = state(client, response)
    second = client.get(first["next"]).json()
    assert first["results"] + second["results"] == results and second["next"] is None


def test_a_known_sequence_is_answered_at_once_for_its_group_and_method_only(client, submit):
    submit(UBIQUITIN)
    take_turn(quick=True)
    mouse = submit(f">mine\n{UBIQUITIN.lower()}", taxon=10090)
    assert mouse.status_code == 201 and mouse.json()["results"][0]["id"] == "mine"
    packed = client.post(
        "/api/v1/jobs?taxon=9606&method=locsvmpsi", gzip.compress(UBIQUITIN.encode()), "application/gzip"
    )
    assert packed.json()["results"][0]["location"] == mouse.json()["results"][0]["location"] != ""
    assert submit(UBIQUITIN, taxon=4751).status_code == submit(UBIQUITIN, method="go-aa").status_code == 202


def test_large_jobs_take_turns_and_leave_the_quick_lane_free(client, submit, new_fasta, monkeypatch):
    monkeypatch.setattr(running, "BATCH_SIZE", 4)
    jobs = [submit(new_fasta(count)) for count in (12, 11, 1)]
    progress = []
    for quick in (True, False, False):
        take_turn(quick)
        progress.append([state(client, each)["done"] for each in jobs])
    assert progress == [[0, 0, 1], [4, 0, 1], [4, 4, 1]]


def test_a_replaced_reference_is_noticed_and_never_mixed(
    client, submit, new_fasta, small_reference, tmp_path, monkeypatch
):
    monkeypatch.setattr(running, "BATCH_SIZE", 6)
    response = submit(new_fasta(11))
    take_turn(quick=False)
    shutil.copytree(
        small_reference.path,
        newer := tmp_path / "newer",
        copy_function=lambda a, b: type(tmp_path)(b).symlink_to(a),
    )
    card = json.loads((newer / "reference.json").read_text())
    (newer / "reference.json").unlink()
    (newer / "reference.json").write_text(json.dumps(card | {"fingerprint": "newer"}))
    predicting.REFERENCE.unlink()
    predicting.REFERENCE.symlink_to(newer)
    take_turn(quick=False)
    assert state(client, response)["done"] == 6  # the first six again
    take_turn(quick=False)
    assert state(client, response)["status"] == "done"


def test_a_job_that_keeps_failing_is_given_up_and_blocks_no_other(
    client, submit, new_fasta, monkeypatch, caplog
):
    response = submit(new_fasta(1))
    with monkeypatch.context() as patch:
        patch.setenv("PATH", "")
        assert take_turn(quick=True) and "MMseqs2" in caplog.text
        for _ in range(running.QUICK_ATTEMPTS):
            Job.objects.update(turn=timezone.now())
            take_turn(quick=True)
    job = state(client, response)
    assert job["status"] == "failed" and b"failed several times" in client.get(job["page"]).content
    other = submit(new_fasta(1))
    assert take_turn(quick=True) and state(client, other)["status"] == "done"


def test_a_full_queue_refuses_but_still_takes_single_sequences(submit, new_fasta, settings, monkeypatch):
    settings.QUEUE_SIZE = 30
    assert submit(new_fasta(12), "192.0.2.71").status_code == 202
    assert refusal(submit(new_fasta(12), "192.0.2.71")) == (429, "throttled")
    assert submit(new_fasta(18), "192.0.2.72").status_code == 202
    full = submit(new_fasta(11))
    assert refusal(full) == (503, "full") and full["Retry-After"] == "600"
    assert refusal(submit(new_fasta(31))) == (400, "invalid")
    assert submit(new_fasta(1)).status_code == 202
    monkeypatch.setattr(submitting, "QUICK_JOBS", 1)
    assert refusal(submit(new_fasta(1))) == (503, "full")
    assert submit(">answered at once\nMKT").status_code == 201
    settings.JOB_STORAGE = 32
    assert refusal(submit(">answered at once\nMKT")) == (503, "full")
    assert (Job.objects.count(), JobSequence.objects.count()) == (4, 32)


@pytest.mark.parametrize(
    ("sequences", "fields", "cause"),
    [
        ("", {}, "empty"),
        ("P04637, P38398", {}, "not FASTA"),
        (">a\n" * 50_001, {}, "more than 50,000 sequences"),
        (UBIQUITIN, {"taxon": 2**31 - 1}, "not an organism that locdb knows"),
        (UBIQUITIN, {"method": "blast"}, "blast"),
        (UBIQUITIN, {"email": "a@example.org"}, "sends no mail"),
    ],
    ids=range(6),
)
def test_bad_input_is_refused_with_its_cause(submit, sequences, fields, cause):
    response = submit(sequences, **fields)
    assert response.status_code == 400 and cause in response.json()["error"]["message"]
    assert not Job.objects.exists()


def test_an_upload_is_limited_when_unpacked(client, submit, settings):
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 10**6
    bomb = gzip.compress(b">a\n" + (b"M" * 999 + b"\n") * 1001)
    assert (
        "1 MB when unpacked"
        in client.post("/api/v1/jobs", bomb, "application/gzip").json()["error"]["message"]
    )


def test_without_a_reference_a_method_that_needs_one_is_not_offered(client, submit):
    predicting.REFERENCE.unlink()
    assert "needs a reference" in submit(UBIQUITIN).json()["error"]["message"]
    assert b'value="locsvmpsi"' not in client.get("/predict").content


def test_a_job_expires_or_is_deleted_with_its_sequences(client, submit):
    old, unwanted = submit(UBIQUITIN).json(), submit(UBIQUITIN).json()
    assert client.delete(unwanted["url"]).status_code == 204
    Job.objects.update(expires=timezone.now())
    assert {client.get(job[key]).status_code for job in (old, unwanted) for key in ("url", "page")} == {404}
    assert not take_turn(quick=True)
    Job.objects.purge()
    assert not JobSequence.objects.exists()
