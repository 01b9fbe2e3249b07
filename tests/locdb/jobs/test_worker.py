"""The site and the worker as real processes, and the journeys in a browser."""

import os
import shutil
import signal
from contextlib import contextmanager, suppress
from socketserver import StreamRequestHandler, TCPServer
from threading import Thread

import httpx
import pytest

from tests.browser import assert_accessible, expect
from tests.locdb.lists.manual import run_examples
from tests.processes import Installation, wait_for

MARKER = "MWCHWCHWCHWCHWCHWCHW"


@pytest.fixture
def gated(host, tmp_path):
    """The host, with an MMseqs2 that holds any batch with MARKER in it for as long as the gate exists."""
    (gate := tmp_path / "gate").touch()
    (program := tmp_path / "mmseqs").write_text(
        f'#!/bin/sh\nif [ "$1" = createdb ] && grep -q {MARKER} "$2"; then touch {gate}.reached\n'
        f'while [ -e {gate} ]; do sleep 0.1; done; fi\nexec {shutil.which("mmseqs")} "$@"\n'
    )
    program.chmod(0o755)
    yield (
        Installation(host.home, PATH=f"{tmp_path}{os.pathsep}{os.environ['PATH']}", TMPDIR=str(tmp_path)),
        gate,
    )
    gate.unlink(missing_ok=True)


@pytest.fixture(scope="module")
def mailbox(host):
    """What a mail server on loopback has been told. The host sends its mail there."""
    lines = []

    class Handler(StreamRequestHandler):
        def handle(self):
            self.wfile.write(b"220\r\n")
            for line in self.rfile:
                lines.append(line)
                if line.upper() == b"DATA\r\n":
                    self.wfile.write(b"354\r\n")
                    lines.extend(iter(self.rfile.readline, b".\r\n"))
                self.wfile.write(b"250\r\n")

    with TCPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        host.environment |= {
            "LOCDB_EMAIL_URL": f"smtp://127.0.0.1:{server.server_address[1]}",
            "LOCDB_EMAIL_FROM": "locdb@example.org",
            "LOCDB_SITE_URL": "https://locdb.example.org",
        }
        yield lines
        server.shutdown()


@pytest.fixture(scope="module")
def address(host, mailbox):
    with host.serving("--no-worker", "--processes=1") as url:
        yield url


@contextmanager
def worker(installation):
    process = installation.start("worker", start_new_session=True)
    try:
        yield process
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def post(address, fasta, email=""):
    return httpx.post(
        f"{address}/api/v1/jobs?taxon=9606&method=locsvmpsi&email={email}", content=fasta, timeout=240
    ).json()["url"]


def get(url):
    return httpx.get(url, timeout=240).json()


def test_one_sequence_passes_a_proteome_and_a_killed_workers_job_resumes(
    host, gated, address, mailbox, new_fasta, tmp_path
):
    installation, gate = gated
    fasta = new_fasta(110) + f">held\n{MARKER}\n"
    proteome = post(address, fasta, "me@example.org")
    with worker(installation):
        wait_for(gate.with_suffix(".reached").exists)
        single = post(address, new_fasta(1))
        wait_for(lambda: get(single)["status"] == "done")
        assert [get(proteome)[key] for key in ("status", "done", "message")] == ["running", 100, None]
    wait_for(lambda: get(proteome)["message"])  # that no worker is running
    assert not mailbox
    host.run("worker", "--until-empty")
    assert f"https://locdb.example.org/jobs/{get(proteome)['id']}\r\n".encode() in mailbox
    (file := tmp_path / "in.fasta").write_text(fasta)
    assert httpx.get(f"{proteome}?format=tsv").text == host.run(
        "predict", file, "--taxon=9606", "--method=locsvmpsi"
    )


def test_serve_starts_a_worker_and_the_pages_follow_a_job(gated, open_page, new_fasta, tmp_path):
    installation, gate = gated
    fasta = new_fasta(2) + f">held\n{MARKER}A\n>dna\n{'ACGT' * 10}\n"
    with installation.serving("--processes=1") as url:
        page = open_page(url)
        page.goto("/predict")
        assert_accessible(page)
        page.get_by_label("Or a file").set_input_files(
            {"name": "a.fa", "mimeType": "text/plain", "buffer": fasta.encode()}
        )
        page.get_by_label("Organism").select_option(label="A fungus")
        page.get_by_label("Method").select_option("go-aa")
        page.get_by_role("button", name="Predict").click()
        expect(page.get_by_role("status")).to_contain_text("Predicting: 1 of 4 done")
        assert_accessible(page)
        plain = open_page(url, java_script_enabled=False)
        plain.goto(page.url)
        expect(plain.get_by_role("progressbar")).to_be_visible()
        gate.unlink()
        for tab in (page, plain):
            expect(tab.locator("tbody tr")).to_contain_text(["s1", "s2", "held", "translate it first"])
        assert_accessible(page)
        page.get_by_text("Download all 4").click()
        with page.expect_download() as download:
            page.get_by_role("link", name="DeepLoc 2 CSV").click()
        assert download.value.path().read_text().startswith("Protein_ID,Localizations")
        page.get_by_role("link", name="s2").click()
        expect(page.get_by_role("heading", name="Predicted location")).to_be_visible()
        assert_accessible(page)

        plain.goto("/predict")
        plain.get_by_role("link", name="Try an example").click()
        plain.get_by_label("Method").select_option("go-aa")
        plain.get_by_role("button", name="Predict").click()
        expect(plain.get_by_role("heading", level=1)).to_have_text("insulin")
        expect(plain.locator(".drawing")).to_be_visible()
        result = plain.url
        plain.get_by_role("button", name="Delete this job").click()
        assert plain.goto(result).status == 404

        assert "\nsequence_1\tok\t" in run_examples("jobs.md", url, tmp_path)
