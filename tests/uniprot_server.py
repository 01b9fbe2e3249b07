"""A loopback server that replays UniProt's file layout, its paged REST replies, and their failures.

with UniProtServer() as server:
    server.publish("2030_01", swissprot=flat_file(records), ontology=obo_text)
    server.add_proteome("UP000005640", flat_file(records))
    server.faults["uniprot_sprot"] = [503, "cut"]
    server.client(folder).swissprot()
"""

import gzip
import hashlib
import json
import textwrap
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

from loaders.uniprot.service import UniProt

HUMAN = ((131567, "cellular organisms"), (2759, "Eukaryota"), (33208, "Metazoa"), (9606, "Homo sapiens"))
_KNOWLEDGEBASE = "/files/current_release/knowledgebase"


def flat_file(records):
    """ProteinRecords as UniProt's flat file gives them."""
    lines = []
    for r in records:
        lines += [
            f"ID   {r.entry_name or r.accession}   Reviewed;   {len(r.sequence)} AA.",
            f"AC   {'; '.join((r.accession, *r.secondary_accessions))};",
            f"DE   RecName: Full={r.name or 'Uncharacterized protein'};",
            *([f"GN   Name={r.gene};"] if r.gene else []),
            *([f"OS   {r.organism}.", f"OX   NCBI_TaxID={r.taxon};"] if r.taxon else []),
            *(
                f"CC   -!- SUBCELLULAR LOCATION: {c.location} {{{', '.join(c.evidence)}}}."
                for c in r.locations
            ),
            *(f"DR   GO; {each.term}; C:term; {each.evidence or 'IEA'}:UniProtKB." for each in r.go),
            f"SQ   SEQUENCE   {len(r.sequence)} AA;",
            *("     " + line for line in textwrap.wrap(r.sequence, 60)),
            "//",
        ]
    return "".join(line + "\n" for line in lines)


class UniProtServer(ThreadingHTTPServer):
    """`requests` logs (path, status, headers).

    `faults` maps a part of a path to what its next requests meet: an HTTP status, "cut" (the connection
    drops half way), "html" (an error page with status 200), "corrupt", or None (nothing).
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files_url, self.rest_url, self.ontology_url = (
            f"{self.url}/{p}" for p in ("files", "rest", "go.obo")
        )
        self.release, self.page_size, self.missing_results, self.retry_after = "", 2, 0, 0
        self.files, self.proteomes, self.faults, self.requests = {}, {}, {}, []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def client(self, folder, **options):
        return UniProt(folder, self.files_url, self.rest_url, self.ontology_url, first_wait=0, **options)

    def publish(self, release, swissprot=None, ontology=None):
        self.release = release
        if swissprot:
            self.files[f"{_KNOWLEDGEBASE}/complete/uniprot_sprot.dat.gz"] = _packed(swissprot)
        if ontology:
            self.files["/go.obo"] = ontology.encode()

    def add_proteome(self, proteome_id, text, lineage=HUMAN, reference=True):
        """Only a reference proteome has files; any other comes through the paged search."""
        *above, organism = ({"taxonId": taxon, "scientificName": name} for taxon, name in lineage)
        entries = [entry + "//\n" for entry in text.split("//\n")[:-1]]
        self.proteomes[proteome_id] = (
            {"id": proteome_id, "taxonomy": organism, "taxonLineage": above},
            entries,
        )
        if reference:
            folder = f"{_KNOWLEDGEBASE}/reference_proteomes/{lineage[1][1]}/{proteome_id}"
            self.files[f"{folder}/{proteome_id}_{organism['taxonId']}.dat.gz"] = _packed(text)

    def statuses(self, part):
        return [status for path, status, _ in self.requests if part in path]

    def answer(self, address, headers):
        path, query = urlsplit(address).path, parse_qs(urlsplit(address).query)
        folder, _, name = path.rpartition("/")
        files = {
            p.rpartition("/")[2]: data for p, data in self.files.items() if p.rpartition("/")[0] == folder
        }
        if name in files:
            return _file(files[name], headers)
        if name == "RELEASE.metalink" and files:
            return 200, {}, _metalink(self.release, files)
        if folder == "/rest/proteomes" and name in self.proteomes:
            return 200, {}, json.dumps(self.proteomes[name][0]).encode()
        if path == "/rest/uniprotkb/search" and query["format"] == ["txt"]:
            return self._page(query["query"][0].removeprefix("proteome:"), int(query.get("cursor", [0])[0]))
        return 404, {}, b'{"messages": ["Resource not found"]}'

    def _page(self, proteome_id, start):
        entries, end = self.proteomes[proteome_id][1], start + self.page_size
        headers = {"X-Total-Results": len(entries) + self.missing_results}
        if end < len(entries):
            query = f"fields=accession,id&query=proteome:{proteome_id}&format=txt&cursor={end}&size=500"
            headers["Link"] = f'<{self.rest_url}/uniprotkb/search?{query}>; rel="next"'
        return 200, headers, "".join(entries[start:end]).encode()


def _packed(text):
    return gzip.compress(text.encode(), compresslevel=1, mtime=0)


def _file(data, request):
    etag = f'"{hashlib.sha1(data).hexdigest()}"'
    if request.get("If-None-Match") == etag:
        return 304, {}, b""
    if "Range" in request and request.get("If-Range", etag) == etag:
        start = int(request["Range"].removeprefix("bytes=").rstrip("-"))
        headers = {"ETag": etag, "Content-Range": f"bytes {start}-{len(data) - 1}/{len(data)}"}
        return (206, headers, data[start:]) if start < len(data) else (416, {}, b"")
    return 200, {"ETag": etag}, data


def _metalink(release, files):
    listed = "".join(
        f'<file name="{name}"><size>{len(data)}</size>'
        f'<verification><hash type="md5">{hashlib.md5(data).hexdigest()}</hash></verification></file>'
        for name, data in files.items()
    )
    namespace = 'xmlns="http://www.metalinker.org/" version="3.0"'
    return f"<metalink {namespace}><version>{release}</version><files>{listed}</files></metalink>".encode()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        status, headers, body = server.answer(self.path, self.headers)
        fault = next((due.pop(0) for part, due in server.faults.items() if due and part in self.path), None)
        if isinstance(fault, int):
            status, headers, body = fault, {"Retry-After": server.retry_after}, b"Try later"
        elif fault == "html":
            status, headers, body = (
                200,
                {},
                b"<!DOCTYPE html><html><body>Down for maintenance<br></body></html>",
            )
        elif fault == "corrupt":
            body = body[::-1]
        server.requests.append((self.path, status, self.headers))
        self.send_response(status)
        for name, value in {
            **headers,
            "Content-Length": len(body),
            "X-UniProt-Release": server.release,
        }.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if fault == "cut" else body)

    def log_message(self, *_):
        pass
