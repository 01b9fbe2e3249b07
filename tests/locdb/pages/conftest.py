from html.parser import HTMLParser

import pytest


class Document(HTMLParser):
    """A page as `text` with plain spaces, `links` as (text, address), and `tags` with their attributes."""

    def __init__(self, html):
        super().__init__()
        self.pieces, self.links, self.tags, self.open_link = [], [], [], None
        self.feed(html)
        self.text = " ".join("".join(self.pieces).split())

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))
        if tag == "a":
            self.open_link = len(self.pieces), dict(attributes)["href"]

    def handle_endtag(self, tag):
        if tag == "a":
            start, address = self.open_link
            self.links.append((" ".join("".join(self.pieces[start:]).split()), address))
        elif tag in ("td", "th", "dt", "dd"):
            self.pieces.append(" ")

    def handle_data(self, data):
        self.pieces.append(data)

    def link(self, text):
        return next(address for each, address in self.links if each == text)


@pytest.fixture
def parse():
    return Document


@pytest.fixture
def read(client, release):
    """Fetches a page, following redirects. The document keeps the `context` and its last `address`."""

    def fetched(address, status=200, **query):
        response = client.get(address, query, follow=True)
        assert response.status_code == status, address
        document = Document(response.text)
        document.context = response.context
        document.address = response.redirect_chain[-1][0] if response.redirect_chain else address
        return document

    return fetched
