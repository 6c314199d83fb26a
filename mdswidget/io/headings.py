"""What headings and titles say about a table."""

import re
import unicodedata
from collections.abc import Callable
from typing import Any

import numpy as np

from mdswidget.arrays import Ints
from mdswidget.data.labels import Labels

type Test = Callable[[Any], Any]


def _words(heading: Any) -> str:
    """In lower case, with a space between words: "SampleID" and "sample_id" are "sample id"."""
    if not isinstance(heading, str):
        return "?"
    if heading == "...1":
        return ""
    parted = re.sub(r"(?<=[a-z])(?=ID|[A-Z][a-z])", " ", heading[:200])
    return re.sub(r"[\W_]+", " ", parted).strip().lower()


def _is(pattern: str) -> Test:
    compiled = re.compile(pattern)
    return lambda heading: compiled.fullmatch(_words(heading)) is not None


_UNIT = "sample|site|plot|subject|specimen|station|object|item|case|obs|otu"
_JUDGE = (
    "participante?|respondent|subject|judge|rater|assessor|panell?ist|sorter|user|person"
    "|interviewee|informant|teilnehmer|proband|vp|sujet"
)
_OTHER_UNIT = (
    f"{_JUDGE}|quadrat|transect|relev[eé]|stand|trap|haul|tow|core|location|locality|observation"
    "|record|individual|animal|patient|student|customer|replicate|rep|run|trial|block|row|serial"
    "|household|parcel(le|a)|probe|muestra|[eé]chantillon|campione|amostra|standort|estaci[oó]n"
)
_NUMBER = " ?(id|no|nr|num|number|code)"
_TAXON = r"(\w+ )?(otus?|asvs?|zotus?|taxon|taxa|taxonomy|clade|lineage|feature)( ?id| name)?"

# What R, pandas and Polars call a column of row names.
names_nothing = _is("|unnamed 0")
names_rows = _is(
    rf"|unnamed 0|(.* )?(id|name)s?|id .*|labels?|index|row ?names?|no|(.* )?nr"
    rf"|({_UNIT})({_NUMBER})?|({_OTHER_UNIT}){_NUMBER}|u?subjid"
)
names_ids = _is(r"(.* )?id")
names_prose = _is(r"(.* )?(text|sentence|description|comment|review|abstract|remark|note)s?")
names_units = _is(
    rf"{_OTHER_UNIT}|(.* )?(code|zip|(post|bar)code|fips|key)"
    r"|number|num|nummer|n[uú]m[eé]ro|idx|[up]id"
)
# NO is a gas, and the others may be counts or scores.
may_name_amounts = _is(r"no|number|num|index|key|run|obs")
names_judges = _is(rf"({_JUDGE})({_NUMBER}| name)?")
names_places = _is(rf"(sample|site|plot|station|quadrat|transect|trap|haul)({_NUMBER}| name)?")
names_cards = _is(r"card( label| name)?")
names_dates = _is(r"(.* )?(date|timestamp)|year|month|day|datum|fecha|jahr|ann[eé]e|a[nñ]n?o")
names_classes = _is(
    r"(.* )?(class|label|cluster|category|group)|target|treatment|batch|condition|cultivar"
    r"|[ck]lass?e|gr(upp?[eo]|oupe|oep)"
)
may_name_classes = _is(r"species|variety|type|sex|gender|outcome|diagnosis|region|habitat|y")
names_positions = _is(
    r"(\w+ )?(lat|lon|lng|long|latitude|longitude|easting|northing)( \w+)?|utm.*|[xy] ?coord.*"
)
names_site_variables = _is(
    r"(\w+ )?\w*(depth|temperature)( .*)?|(\w+ )?(elev|elevation|alt|altitude|ph|temp|salinity"
    r"|sal|moisture|conductivity|oxygen|slope|aspect|area|precipitation|rainfall|humidity|effort"
    r"|distance|nitrate|phosphate|turbidity|chlorophyll|richness|shannon|age|bmi|week"
    r"|manure|grazing|soil|sand|silt|clay|ca|mg|fe|al|zn|mn|no3|nh4|po4|toc)( .*)?"
    r"|x|y|time|season"
)
names_taxa = _is(_TAXON)
may_name_taxa = _is(
    r"(species|genus|family|phylum|gene|geneid|probe|protein|compound|term|word|scientific|latin"
    r"|esp[eèé]ci?es?|specie|soort|gatunek)( .*)?|art|arten"
)
is_taxon = re.compile(
    r"[kdpcofgs]__.*|(\w+[;|] ?){2}.*|(?i:z?otu|asv|sp|species|taxon|gene)[ _.]?\d+|K\d{5}"
    r"|[A-Z][a-z]+(aceae|idae)|ENS[A-Z]*[GT]\d{6}.*|[0-9a-f]{32}|[ACGT]{40,}"
).fullmatch
is_latin_name = re.compile(
    r"[A-Z][a-z]+[ _]([a-z]+(a|[uie]s|um|i|ae|[ea]ns|or|x)|spp?\.?)"
).fullmatch
is_sample = _is(
    r"(sample|site|plot|station|quadrat|relev[eé]|transect|stand|specimen|subject|patient)"
    r" ?(\d+[a-z]?|[a-z])|([sed]rr|gsm|sam[ned]a?)\d+"
)
may_be_sample = _is(rf"(s|st|{_OTHER_UNIT}|ctr?l|control|trt|treated|wt|ko) ?\d+[a-z]?")
names_totals = _is(r"((grand|sub|row|column|col|overall) ?)?(totals?|totaal|totale|gesamt)")
names_means = _is(r"(overall )?(mean|average)s?")
# These may be names (South Dakota, a river, a leukaemia), so they need other evidence.
may_name_summaries = _is(
    r"all|sum|summe|somme|suma|avg|median|min|max|sd|s d|std|stdev|m|n|α|alpha"
)
is_survey_record = _is(
    r"progress|duration in seconds|status|finished|location (latitude|longitude)|q .*score"
)
_is_ends = _is(
    r"from.* to.*|source target|origin.* dest.*|query.* (ref|subject|target).*|ref.* query.*|i j"
    r"|(?P<stem>i?id|sample|item|node|object|site|city|stim|stimulus|var|genome|pop|word|brand)"
    r" ?[1a] (?P=stem) ?[2b]"
)
_SIMILARITY = re.compile(
    r"\b(\w*(?<!dis)similarit\w*|identity|ani|aai|co ?occurr\w*|confus\w*|together"
    r"|agreements?|affinity|kinship|relatedness|overlap|shared|ähnlich\w*|similitud\w*"
    r"|similaridade?|[ck]orr[eé]la[tc]\w*)\b"
    r"|^(r|rho|sim|corr?|weight|counts?|freq|frequency|pident|bitscore)$"
)
_DISTANCE = re.compile(r"dist|dissimil|\b1 ?[-−] ?[a-z(]|\b(km|miles)\b", re.IGNORECASE)
_NUMBERED = re.compile(r"\(?(\d{1,3})[.):]?\s+\D")


def stem(heading: Any) -> str:
    """The letters, which Otu1 and Otu2 share."""
    return "".join(filter(str.isalpha, str(heading)))


def names_ends(first: Any, second: Any) -> bool:
    """Whether these head the two objects of each pair, as from and to do."""
    return _is_ends(f"{_words(first)} {_words(second)}")


def speaks_of_distances(title: str) -> bool:
    return _DISTANCE.search(title) is not None


def similarity_word(title: str) -> str | None:
    """The word by which a title speaks of similarities, if it speaks of no distances."""
    found = next(filter(None, map(_SIMILARITY.search, map(_words, title.split("\n")))), None)
    return found[0] if found and not speaks_of_distances(title) else None


def _loose(label: Any) -> str:
    """What survives R's check.names, a change of case, and a trip through a number."""
    text = unicodedata.normalize("NFKC", str(label)).casefold().strip()
    text = re.sub(r"^x?0*(?=\d)", "", re.sub(r"(?<=\d)\.0$", "", text))
    return re.sub(r"[\W_]+", "", text) or text


def is_numbered(label: Any) -> bool:
    return _NUMBERED.match(str(label)) is not None


def _number(label: Any) -> str:
    """Journals head the column of "1. Calm" with 1, or (1)."""
    return found[1] if (found := _NUMBERED.match(str(label))) else _loose(label)


def columns_of(labels: Labels, header: Labels) -> Ints:
    """Where a matrix's header has each of its own rows' labels, or -1.

    Programs respell headers, so spelling is relaxed, as far as is needed.
    """
    found = np.full(len(labels), -1)
    for key in (str, _loose, _number):
        taken, places = set(found.tolist()), {}
        for place, name in enumerate(header):
            if place not in taken:
                spelt = key(name)
                places[spelt] = -1 if spelt in places else place
        for row in np.flatnonzero(found < 0).tolist():
            found[row] = places.pop(key(labels[row]), -1)
        if found.min(initial=0) >= 0:
            break
    return found
