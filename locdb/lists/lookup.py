"""From identifiers to the proteins of a release: one answer for each, in order."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from loaders.errors import LocdbError
from loaders.id_lists import MAX_IDS
from loaders.identifiers import Member, parse_identifier
from locdb.catalogue.models import Identifier, Release
from locdb.catalogue.rows import LONGEST_IDENTIFIER
from locdb.lists.scope import within
from locdb.search.holdings import select
from locdb.search.query import Search
from locdb.search.sql import IDENTIFIERS, PROTEINS
from predictors.parallel import batched

MAX_MEMBERS = 500_000  # of all protein groups together
MAX_MATCHES = 500_000
KEYS_PER_QUERY = 20_000

STATUSES = {
    "found": "One protein",
    "group": "A protein group",
    "ambiguous": "Ambiguous",
    "not-found": "Not found",
    "date": "Made a date",
    "contaminant": "Contaminant",
    "decoy": "Decoy",
    "empty": "Empty cell",
}
# The most telling first. "canonical" is the entry of an isoform that is not loaded.
MATCHED_AS = ("accession", "entry-name", "secondary", "gene", "cross-reference", "synonym", "canonical")
_RANKS = {kind: rank for rank, kind in enumerate(MATCHED_AS)}
_GENE = _RANKS[Identifier.Kind.GENE]
_CAUSES = {
    "not-found": "no protein here has this identifier",
    "date": "a spreadsheet may have made this date from a gene symbol",
    "contaminant": "marked as a contaminant, so not matched",
    "decoy": "marked as a decoy, so not matched",
}


class Match(NamedTuple):
    protein: int
    accession: str
    matched_as: str


class Answer(NamedTuple):
    """`leader` is the one protein that stands for the identifier in statistics, if that is clear."""

    query: str
    status: str
    matches: Sequence[Match] = ()
    notes: Sequence[str] = ()
    suggestions: Sequence[str] = ()
    leader: int | None = None


class _Owner(NamedTuple):
    rank: int
    protein: int
    accession: str
    in_uniprot: bool


Owners = dict[str, list[_Owner]]


def look_up(release: Release, ids: Sequence[str], scope: Search) -> list[Answer]:
    if len(ids) > MAX_IDS or sum(text.count(";") + 1 for text in ids) > MAX_MEMBERS:
        limits = f"{MAX_IDS:,} identifiers, with {MAX_MEMBERS:,} members of protein groups"
        raise LocdbError(f"A list can have {limits}. Send it in parts.")
    parsed = {text: parse_identifier(text) for text in dict.fromkeys(ids)}
    keys = set(map(_whole, parsed))
    for members in parsed.values():
        for member in members:
            keys.update(member.keys, member.suggestions, [member.canonical])
    owners = _owners(release, keys, scope)
    answers = {text: _answer(text, members, owners) for text, members in parsed.items()}
    _check_matches(sum(len(answers[text].matches) for text in ids))
    return [answers[text] for text in ids]


def tally(answers: Iterable[Answer]) -> dict[str, int]:
    counts = Counter(answer.status for answer in answers)
    return {status: counts[status] for status in STATUSES if counts[status]}


def described(causes: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {cause.replace('-', ' ')}" for cause, count in causes.items())


def _whole(text: str) -> str:
    return " ".join(text.replace("\0", "").upper().split())


def _owners(release: Release, keys: set[str], scope: Search) -> Owners:
    statement = (
        f"SELECT key, kind, id, accession, entry_name <> '' FROM {IDENTIFIERS} JOIN {PROTEINS} "
        f"ON id = protein_id WHERE key = ANY(string_to_array(%s, E'\\n')) "
        f"AND {within(release, scope)} LIMIT {MAX_MATCHES + 1}"
    )
    owners: Owners = {}
    count = 0
    for batch in batched(sorted(key for key in keys if 0 < len(key) <= LONGEST_IDENTIFIER), KEYS_PER_QUERY):
        rows = select(statement, ["\n".join(batch)])
        _check_matches(count := count + len(rows))
        for key, kind, *protein in rows:
            owners.setdefault(key, []).append(_Owner(_RANKS[kind], *protein))
    return {key: _distinct(found) if len(found) > 1 else found for key, found in owners.items()}


def _distinct(owners: list[_Owner]) -> list[_Owner]:
    """An accession hides what merely mentions it, but not a gene: the symbol B3GAT1 is an accession too."""
    owners.sort()
    best = owners[0].rank
    proteins: dict[str | int, _Owner] = {}
    for owner in owners:
        if best >= _GENE or owner.rank in (best, _GENE):
            # A UniProt entry in two proteomes is one protein; g1.t1 of two assemblies is two.
            proteins.setdefault(owner.accession if owner.in_uniprot else owner.protein, owner)
    return list(proteins.values())


def _check_matches(count: int) -> None:
    if count > MAX_MATCHES:
        raise LocdbError(
            f"The list has over {MAX_MATCHES:,} matches. Choose an organism, or send it in parts."
        )


def _answer(text: str, members: Sequence[Member], owners: Owners) -> Answer:
    if (whole := _whole(text)) in owners:  # a private proteome's ids can look like anything
        members = [Member(text.strip(), (whole,))]
    parts = [_member_answer(member, owners) for member in members]
    if len(parts) < 2:
        return Answer(text, *parts[0][1:]) if parts else Answer(text, "empty")
    matches: dict[int, Match] = {}
    for part in dict(zip(members, parts, strict=True)).values():
        for match in part.matches:
            matches.setdefault(match.protein, match)
    statuses = {part.status for part in parts}
    if not matches:
        status = statuses.pop() if len(statuses) == 1 else "not-found"
    else:
        status = "ambiguous" if "ambiguous" in statuses else "group"
    return Answer(
        text,
        status,
        list(matches.values()),
        [f"{part.query}: {note}" for part in parts for note in part.notes],
        [symbol for part in parts for symbol in part.suggestions],
        next((part.leader for part in parts if part.leader), None),
    )


def _member_answer(member: Member, owners: Owners) -> Answer:
    found = next((owners[key] for key in member.keys if key in owners), None)
    is_isoform = not found
    if not (found := found or owners.get(member.canonical)):
        status: str = member.flag or "not-found"
        suggestions = [symbol for symbol in member.suggestions if symbol in owners]
        return Answer(member.text, status, notes=[_CAUSES[status]], suggestions=suggestions)
    if len(found) > 1 and any(owner.accession == member.text for owner in found):
        # Of ids that differ by case alone, the one that is spelled so.
        found = [owner for owner in found if owner.rank or owner.accession == member.text]
    matches = [
        Match(o.protein, o.accession, "canonical" if is_isoform else MATCHED_AS[o.rank]) for o in found
    ]
    notes = ["this isoform is not loaded, so its canonical entry is given"] if is_isoform else []
    is_clear = len(found) == 1 or found[0].rank < found[1].rank
    status = "found" if len(found) == 1 else "ambiguous"
    return Answer(member.text, status, matches, notes, leader=found[0].protein if is_clear else None)
