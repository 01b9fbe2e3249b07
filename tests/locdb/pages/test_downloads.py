import gzip
import hashlib

import httpx
import pytest

from tests import sample

YEAST_TSV = f"/downloads/sample/{sample.YEAST}/{sample.YEAST}.tsv.gz"


def test_every_file_on_the_page_has_the_checksum_of_the_manifest(read, site):
    manifest = httpx.get(f"{site}/downloads/sample/manifest.json").json()
    listed = manifest["files"] + [file for proteome in manifest["proteomes"] for file in proteome["files"]]
    links = {url for _, url in read("/downloads").links if url.startswith("/downloads/sample/")}
    with httpx.Client(base_url=site) as client:
        sums = {url.split("/")[-1]: hashlib.sha256(client.get(url).content).hexdigest() for url in links}
    del sums["manifest.json"]
    assert sums == {file["name"]: file["sha256"] for file in listed}
    assert len(sums) == 20


def test_a_download_resumes(site):
    with httpx.Client(base_url=site) as client:
        start = client.get(YEAST_TSV, headers={"Range": "bytes=0-99"})
        rest = client.get(YEAST_TSV, headers={"Range": "bytes=100-", "If-Range": start.headers["ETag"]})
        assert (start.status_code, len(start.content), rest.status_code) == (206, 100, 206)
        whole = start.content + rest.content
        assert b"P15646" in gzip.decompress(whole)
        of_another_file = client.get(YEAST_TSV, headers={"Range": "bytes=100-", "If-Range": '"other"'})
        assert (of_another_file.status_code, of_another_file.content) == (200, whole)
        assert client.get(YEAST_TSV, headers={"Range": f"bytes={len(whole)}-"}).status_code == 416
        assert client.get(YEAST_TSV, headers={"If-None-Match": start.headers["ETag"]}).status_code == 304
        assert client.head(YEAST_TSV).headers["Content-Length"] == str(len(whole))


@pytest.mark.parametrize(
    "path", ["none/manifest.json", "sample/none/manifest.json", "sample/..", "sample/../1", "%00/a"]
)
def test_only_listed_files_are_served(read, path):
    read(f"/downloads/{path}", status=404)
