"""One way in for every file of proteins. The format is told from the content."""

from collections.abc import Iterator
from itertools import chain, islice, takewhile

from loaders.fasta import parse_fasta
from loaders.files import Source, first_line, name_of, read_lines
from loaders.records import ProteinRecord
from loaders.uniprot import flatfile, tsv, xml

_TITLE_LINES = 20  # how far down a table's header is looked for


def read_proteins(
    file: Source, source: str | None = None, max_size: int | None = None
) -> Iterator[ProteinRecord]:
    """Streams FASTA, a bare sequence, or UniProt's flat file, XML or TSV, compressed or not.

    `file` is a path, "-" or an open binary file. `source` is its name in messages, and `max_size` limits
    its size after unpacking.
    """
    source = source or name_of(file)
    first, lines = first_line(read_lines(file, source, max_size), source)
    if first.startswith("ID   "):
        yield from flatfile.parse_flatfile(lines, source)
    elif first.startswith("<"):
        yield from xml.parse_xml(lines, source)
    else:
        top = list(islice(lines, _TITLE_LINES))
        above_fasta = takewhile(lambda line: not line.lstrip().startswith(">"), top)
        separator = next(filter(None, map(tsv.separator_of, above_fasta)), None)
        lines = chain(top, lines)
        yield from tsv.parse_tsv(lines, separator, source) if separator else parse_fasta(lines, source)
