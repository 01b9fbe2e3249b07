"""UniProtKB's XML, one entry in memory at a time."""

from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

from loaders.errors import InputError
from loaders.records import GoAnnotation, LocationComment, ProteinRecord, SequenceFeature
from loaders.residues import check_sequence
from loaders.uniprot.comments import located
from loaders.uniprot.fields import FEATURE_KINDS, LOCUS, cross_references

# XML gives the evidence of a GO term as an ECO id; the other formats give GO's own code.
_GO_CODES = {
    **{269: "EXP", 314: "IDA", 353: "IPI", 315: "IMP", 316: "IGI", 270: "IEP"},
    **{6056: "HTP", 7005: "HDA", 7001: "HMP", 7003: "HGI", 7007: "HEP"},
    **{250: "ISS", 266: "ISO", 247: "ISA", 255: "ISM", 317: "IGC", 245: "RCA", 318: "IBA", 319: "IBD"},
    **{320: "IKR", 321: "IRD", 304: "TAS", 303: "NAS", 305: "IC", 307: "ND", 501: "IEA", 7669: "IEA"},
}
_GO_CODE_OF_ECO = {f"ECO:{number:07}": code for number, code in _GO_CODES.items()}


def parse_xml(lines: Iterable[str], source: str) -> Iterator[ProteinRecord]:
    parser: XMLPullParser = XMLPullParser(["start", "end"])
    root: Element | None = None
    try:
        for line in lines:
            if "<!DOCTYPE" in line:  # UniProt has none, and one could define entities that expand without end
                raise InputError(source, "this is a web page or other XML, not UniProt's")
            parser.feed(line)
            for event, element in parser.read_events():  # type: ignore[misc]
                assert isinstance(element, Element)
                if event == "start":
                    element.tag = element.tag.rpartition("}")[2]  # the namespace has changed over the years
                    root = element if root is None else root
                    if root.tag not in ("uniprot", "entry"):
                        raise InputError(source, f"this is not UniProt's XML: it starts with <{root.tag}>")
                elif element.tag == "entry" and root is not None:
                    yield _record(element, source)
                    root.clear()
        parser.close()
    except (ParseError, ValueError) as error:
        raise InputError(source, f"the XML is cut short or damaged ({error})") from error


def _texts(element: Element, path: str) -> list[str]:
    return [found.text for found in element.iterfind(path) if found.text]


def _record(entry: Element, source: str) -> ProteinRecord:
    if not (accessions := _texts(entry, "accession")):
        raise InputError(source, "the entry has no accession", entry.findtext("name"))
    sequence, status, notes = check_sequence(entry.findtext("sequence", ""))
    genes = _texts(entry, "gene/name[@type='primary']") + _texts(entry, "gene/name[@type='synonym']")
    loci = _texts(entry, "gene/name[@type='ordered locus']") + _texts(entry, "gene/name[@type='ORF']")
    genes = list(dict.fromkeys(genes)) or loci[:1]
    taxon = entry.find("organism/dbReference[@type='NCBI Taxonomy']")
    return ProteinRecord(
        accession=accessions[0],
        sequence=sequence,
        status=status,
        notes=notes,
        entry_name=entry.findtext("name", ""),
        name=entry.findtext("protein/*/fullName", ""),
        gene=genes[0] if genes else "",
        synonyms=tuple(genes[1:]),
        organism=entry.findtext("organism/name[@type='scientific']", ""),
        taxon=None if taxon is None else int(taxon.get("id", "")),
        reviewed=entry.get("dataset") == "Swiss-Prot",
        secondary_accessions=tuple(accessions[1:]),
        cross_references=tuple(dict.fromkeys([*((LOCUS, name) for name in loci), *_links(entry)])),
        go=tuple(_go(entry)),
        locations=tuple(_locations(entry)),
        features=tuple(_features(entry)),
    )


def _links(entry: Element) -> Iterator[tuple[str, str]]:
    for link in entry.iterfind("dbReference"):
        ids = [link.get("id", ""), *(each.get("value", "") for each in link.iterfind("property"))]
        yield from cross_references(link.get("type", ""), ids)


def _go(entry: Element) -> Iterator[GoAnnotation]:
    for link in entry.iterfind("dbReference[@type='GO']"):
        code = "".join(each.get("value", "") for each in link.iterfind("property[@type='evidence']"))
        yield GoAnnotation(
            link.get("id", ""),
            _GO_CODE_OF_ECO.get(code, code.partition(":")[0] if code[:4] != "ECO:" else code),
        )


def _locations(entry: Element) -> Iterator[LocationComment]:
    evidence = {each.get("key"): (each.get("type", ""), _source(each)) for each in entry.iterfind("evidence")}
    for comment in entry.iterfind("comment[@type='subcellular location']"):
        for place in comment.iterfind("subcellularLocation"):
            if not (names := _texts(place, "location")):
                continue
            # XML capitalises every level of "Cytoplasm, cytosol"; acronyms and eponyms keep their capitals.
            name = ", ".join(names[:1] + [_as_inner_level(each) for each in names[1:]])
            keys = [key for each in place.iterfind("location") for key in each.get("evidence", "").split()]
            topology = _texts(place, "topology") + _texts(place, "orientation")
            tags = [evidence[key] for key in keys if key in evidence]
            yield located(name, tags, topology, comment.findtext("molecule", ""))


def _as_inner_level(name: str) -> str:
    is_proper = not name[1:2].islower() or name.startswith(("Golgi", "Cajal"))
    return name if is_proper else name[0].lower() + name[1:]


def _source(evidence: Element) -> str:
    if (link := evidence.find("source/dbReference")) is not None:
        return f"{link.get('type')}:{link.get('id')}"
    return "".join(f"Ref.{each.get('ref')}" for each in evidence.iterfind("source[@ref]"))


def _features(entry: Element) -> Iterator[SequenceFeature]:
    for feature in entry.iterfind("feature"):
        if kind := FEATURE_KINDS.get(feature.get("type", "")):
            ends = [int(each.attrib["position"]) for each in feature.iterfind("location/*[@position]")]
            if len(ends) == 2:
                yield SequenceFeature(kind, ends[0], ends[1], feature.get("description", ""))
