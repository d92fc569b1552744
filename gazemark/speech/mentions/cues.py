"""The words around a finding that say whether and how it is there, as patterns over `spelling.pieces`.

The approach is that of NegEx and ConText (Chapman et al.): cues, false cues and ends of scope. At each word the longest
match wins, and of equally long ones the first here.
"""

import re
from enum import Enum, auto
from functools import cache


class Role(Enum):
    FINDING = auto()
    FALSE_CUE = auto()
    """Looks like a denial and is none: "no change in"."""
    DOUBT_AFTER = auto()
    DOUBT = auto()
    DENIAL_AFTER = auto()
    DENIAL = auto()
    RETRACTION = auto()
    """Takes back what was just said."""
    NOT_ON_IMAGE = auto()
    """History, or what the reader is about to look for."""
    MEANING = auto()
    """Leads from a finding to what it is taken for."""
    TURN = auto()
    OPENER = auto()
    """Starts a new statement."""
    RELATIVE = auto()
    FURTHER = auto()
    DEFINITE = auto()
    ARTICLE = auto()
    OR = auto()
    AND = auto()
    WITH = auto()
    PLACE = auto()
    """A preposition that leads away from the thing named, to where it is."""
    OF = auto()
    VERB = auto()
    MODIFIER = auto()
    COMMA = auto()
    OTHER = auto()


_BE = "(?:is|are|was|were|has been|have been|has|have|appears?|seems?)"
_SEEN = (
    "(?:seen|identified|present|visible|visuali[sz]ed|appreciated|demonstrated|evident|apparent|detected|noted|found|"
    "observed|there|shown|confirmed|suspected)"
)
_EXCLUDED = "(?:excluded?|ruled? out)"
_ADVERB = "(?:\\w+ly )?"
_ARTIFACT = "(?:art[ie]fact|partial volum(?:e|ing)|nipple shadow)"
_NORMAL = f"(?:an? |the )?(?:normal )?(?:{_ARTIFACT}|(?:blood )?vessel|artery|vein|choroid plexus)"

ENGLISH = {
    Role.FALSE_CUE: (
        "(?:no|without|not) (?:\\w+ ){0,2}(?:changed?|changes|increased?|decreased?|growth|grown|progression|"
        "enlargement)"
        "(?: in (?:the )?(?:size|appearance|number))?(?: in| of| to)?|not only|not just|"
        "(?:no|without(?: a)?) (?:doubt|question)|"
        "(?:with and )?without (?:iv |intravenous )?(?:contrast|gadolinium)|"
        "no (?:larger|bigger|smaller|more|less) than|"
        f"(?:an?|the) not|(?:{_BE} )?not (?:previously {_SEEN}|{_SEEN} (?:before|previously|(?:on|"
        "in) (?:the )?(?:prior|previous|last|old)))|"
        f"(?:{_BE} )?(?:not|partially|partly|nearly|almost|incompletely) {_ADVERB}(?:resolved|resected|removed|gone)|"
        "or not|not miss|all right|(?:i|we|you|to|not) know|no (?:wait|sorry|actually)"
    ),
    Role.DOUBT_AFTER: (
        f"(?:can|could) not {_ADVERB}be {_ADVERB}{_EXCLUDED}|(?:{_BE} )?not {_ADVERB}(?:been )?(?:excluded|ruled out)|"
        f"{_BE} (?:also )?(?:possible|probable|suspected|questioned|questionable|equivocal|favored|a possibility|"
        "likely$)|"
        f"(?:may|might|could) be (?:{_SEEN}|considered)|i (?:think|guess|believe)$|(?:maybe|perhaps|possibly|probably)$"
    ),
    Role.DOUBT: (
        f"(?:can not|could not|do not|does not|unable to|difficult to|hard to) {_ADVERB}{_EXCLUDED}|"
        "(?:not (?:\\w+ )?(?:sure|certain|clear)|unsure|unclear|uncertain|wonder)(?: if| whether)?|"
        "possibl[ey]|possibility of|probabl[ey]|likely|maybe|perhaps|may|might|could|questionabl[ey]|question of|query|"
        "suspect(?:ed)?|suspicion (?:of|for)|suggestion of|equivocal|presum(?:ed|ably)|apparent|potential|i think|"
        "i doubt|indeterminate for|(?:appears|seems) to be"
    ),
    Role.DENIAL_AFTER: (
        f"(?:{_BE} )?(?:not|no longer) {_ADVERB}{_SEEN}(?! to )|(?:can|could) (?:not|no longer) be {_SEEN}|"
        f"(?:{_BE} )?(?:now |since )?{_ADVERB}(?:absent|resolved|disappeared|gone|excluded|ruled out|resected|"
        "removed|unlikely(?! to))|"
        "(?:can|could) be (?:excluded|ruled out)|(?:none|negative|no)$|none (?:is |are )?" + _SEEN
    ),
    Role.DENIAL: (
        "(?:not|never) (?:think|believe)(?: that)?(?: (?:there|this|that|it) (?:is|are)| i (?:can )?see)?|"
        "no(?: longer)?|know|not|(?:nor|neither) (?:is there|are there|do i see)|nor|"
        "neither|never|without|nothing|(?:negative|unremarkable) for|nowhere(?: do i see| is there)?|"
        "none of (?:the|these) \\w+|(?:argues?|speaks?) against|lacks?|"
        "(?:free|clear|devoid|absence|lack|resolution) of|"
        "rather than|instead of|as opposed to|(?:rules|ruling|ruled) out|excludes|(?:fails?|failed) to|unlikely to|"
        "mimick?(?:s|ing)?|simulat(?:es|ing)|mistaken for|zero"
    ),
    Role.RETRACTION: (
        "(?:scratch|strike|ignore|delete|disregard) that|never mind|"
        f"(?:(?:it|this|that) )?is (?:just|only|actually) {_NORMAL}|is (?:an? )?{_ARTIFACT}$|"
        f"(?:(?:but|no|sorry|wait|actually) )+(?:it|this|that) is (?:just |only |actually )?{_NORMAL}|"
        "correction(?= (?:there is )?no )"
    ),
    Role.NOT_ON_IMAGE: (
        "history of|(?:prior|previous|last) \\w+ showed|(?:status )?post (?:resection|removal|excision)(?: of)?|"
        "status post|"
        "(?:resection|removal|excision|evacuation) (?:of|for)|(?:resected|removed|excised)(?= \\w)|"
        "(?:look|check|search|screen|evaluat|assess|referr|treat)\\w* for|rule out|to exclude|risk (?:of|for)|"
        "(?:indication|clinical question)(?: is)?|(?:see|check|know) (?:if|whether)(?: there (?:is|are))?|"
        "(?:if|whether) there (?:is|are|were)|^(?:if|should) an?|^(?:clinical )?history|"
        "reason for (?:the )?(?:exam\\w*|study|scan)|year old (?:\\w+ )?with|patient with known|"
        "(?:prior|previous|last) (?:patient|case) had|(?:sensitiv\\w+|guidelines?|criteria) for|detection of|"
        "(?:asks?|asked|asking|worried) about|clinical (?:concern|suspicion) (?:for|of)"
    ),
    Role.MEANING: (
        "(?:consistent|compatible|in keeping) with|(?:suggestive|typical|characteristic|diagnostic) (?:of|for)|"
        "(?:suspicious|concerning|worrisome|concern) for|represent(?:s|ing)?|indicat(?:es?|ing|ive of)|"
        "suggest(?:s|ing)?|favor(?:s|ing)?|"
        "look(?:s|ing)? like|differential(?: diagnosis)?(?: includes| is)?|versus|due to|secondary to"
    ),
    Role.TURN: (
        "but|however|although|though|whereas|while|yet|except(?: for)?|(?:apart|aside) from|other than|besides|despite|"
        "just|only|instead|otherwise|because|so|then|yes"
    ),
    Role.OPENER: (
        "(?:there|here|this|it) (?:is|are|was|were|remains?)|there(?= appears| seems| may| might| could)|"
        "(?:i|we|you) (?:can |do |also |now |again )*(?:see|note|notice|have|find|identify)|"
        "(?:this|it|image|slice|scan|study) (?:shows|demonstrates|reveals)|note is made of"
    ),
    Role.RELATIVE: "which|that(?= is| has| was| are| have| were)",
    Role.FURTHER: (
        "another|(?:an? |one |the )?(?:second|third|fourth|fifth|additional|further|separate|other|satellite)|one more"
    ),
    Role.DEFINITE: "the|this|that|these|those|both|its|same|said|aforementioned",
    Role.ARTICLE: "an?|one|two|three|four|five|several|multiple|some|numerous",
    Role.OR: "(?:and )?or",
    Role.AND: "and|plus|as well as|also",
    Role.WITH: "with|containing|causing|showing",
    Role.PLACE: (
        "in|within|inside|at|on|around|about|from|near|by|along|beside|behind|above|below|beneath|under|over|"
        "between|into|"
        "(?:adjacent|next|close|related|anterior|posterior|medial|lateral) to|associated with|involving|abutting|"
        "here|there"
    ),
    Role.OF: "of|for|to|any|as",
    Role.VERB: (
        f"{_BE}|{_SEEN}|measur(?:es|ing|e)|lies|sits|arises|arising|centr?e?red|located|shows|enhances|abuts|extends"
    ),
    Role.MODIFIER: (
        "small(?:er)?|larger?|big|tiny|huge|new|round(?:ed)?|oval|solid|cystic|focal|discrete|definite|obvious|"
        "suspicious|"
        "significant|acute|enhancing|spiculated|lobulated|irregular|calcified|necrotic|defined|circumscribed|well|ill|"
        "(?:hyper|hypo|iso)(?:intense|dense)|(?:hetero|homo)geneous(?:ly)?|pulmonary|pleural|intracranial|axial|subtle|"
        "abnormal|residual|recurrent|dominant|bright|dark|occupying|glass|evidence|signs?|mm|cm|(?:milli|centi)meter"
    ),
}

# Accents are gone by the time these are matched.
GERMAN = {
    Role.FALSE_CUE: "keine (?:\\w+ )?(?:ver)?anderung|nicht nur|ohne kontrastmittel",
    Role.DOUBT_AFTER: "nicht (?:sicher )?(?:auszuschliessen|ausgeschlossen)",
    Role.DOUBT: "verdacht auf|(?:moglich|fraglich|wahrscheinlich)\\w*|vermutlich|eventuell",
    Role.DENIAL_AFTER: (
        "(?:ist |sind )?(?:nicht (?:mehr )?(?:nachweisbar|sichtbar|abgrenzbar|erkennbar|zu sehen)|ausgeschlossen)"
    ),
    Role.DENIAL: "kein(?:e[mnrs]?|erlei)?|ohne|weder|nicht",
    Role.NOT_ON_IMAGE: "zustand nach",
    Role.TURN: "aber|jedoch|sondern|ausser",
    Role.OPENER: "es (?:gibt|zeigt sich|findet sich)|ich sehe",
    Role.FURTHER: "(?:eine?[mnrs]? )?(?:weitere|zweite)[mnrs]?",
    Role.DEFINITE: "der|die|das|diese[rs]?",
    Role.ARTICLE: "eine?[mnrs]?",
    Role.OR: "oder|noch",
    Role.AND: "und|sowie",
    Role.WITH: "mit",
    Role.PLACE: "i[mn]|a[mn]|neben|um",
}
FRENCH = {
    Role.FALSE_CUE: "pas de (?:changement|modification)|sans (?:injection|changement)",
    Role.DOUBT_AFTER: "n est pas exclue?|ne peut (?:pas )?eter exclue?",
    Role.DOUBT: "possible|probable|suspicion de?|peut eter",
    Role.DENIAL_AFTER: "n est (?:pas|plus) (?:visible|retrouvee?)|a disparu",
    Role.DENIAL: "pas|sans|aucune?|absence|ni",
    Role.NOT_ON_IMAGE: "antecedents? de?",
    Role.TURN: "mais|cependant|sauf|hormis",
    Role.OPENER: "il y a|il existe|on (?:voit|note)|je vois",
    Role.FURTHER: "(?:une? )?(?:auter|deuxieme|seconde?)",
    Role.DEFINITE: "le|la|l|les|cette|cet?",
    Role.ARTICLE: "une?",
    Role.OR: "ou",
    Role.AND: "et",
    Role.WITH: "avec",
    Role.PLACE: "dans|au|sur|autor",
    Role.OF: "de|d",
}
SPANISH = {
    Role.FALSE_CUE: "sin (?:cambios|contraste)|no solo",
    Role.DOUBT: "no se (?:puede descartar|descarta)|posible|probable|sospecha de",
    Role.DENIAL_AFTER: "ausente|ha desaparecido|ya no se ve$",
    Role.DENIAL: "no(?: hay| se (?:ve|observa|identifica|aprecia)n?| veo)?|sin|ni|ninguna?|ausencia",
    Role.NOT_ON_IMAGE: "antecedentes? de",
    Role.TURN: "pero|sino|aunque|sin embargo|excepto",
    Role.OPENER: "hay|se (?:ve|observa|identifica|aprecia)n?|veo",
    Role.FURTHER: "otr[oa]|(?:una? )?segund[oa]",
    Role.DEFINITE: "el|la|los|las|est[ea]",
    Role.ARTICLE: "una?",
    Role.OR: "o|u",
    Role.AND: "y",
    Role.WITH: "con",
    Role.PLACE: "en|junto|alrededor",
    Role.OF: "de",
}
CUES = {"en": ENGLISH, "de": GERMAN, "fr": FRENCH, "es": SPANISH}


@cache
def _patterns(language: str) -> list[tuple[Role, re.Pattern[str]]]:
    return [(role, re.compile(f"(?:{pattern})(?= |$)")) for role, pattern in CUES.get(language, {}).items()]


def cue_at(text: str, offset: int, language: str) -> tuple[Role, int]:
    """The role of the phrase that starts at `offset` of the space-joined pieces, and how many pieces it takes."""
    matches = ((role, pattern.match(text, offset)) for role, pattern in _patterns(language))
    cues = [(role, match.group().count(" ") + 1) for role, match in matches if match]
    return max(cues, key=lambda cue: cue[1], default=(Role.OTHER, 1))
