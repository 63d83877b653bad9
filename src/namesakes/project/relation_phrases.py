"""The words between two neighbouring names that state a relation, in English and Chinese."""

import re
from typing import Literal, NamedTuple

Predicate = Literal["works for", "heads", "married to", "child of", "sibling of", "owns"]


class Wording(NamedTuple):
    predicate: Predicate
    between: re.Pattern[str]
    inverse: bool  # the second name is the subject


_BE = r"(?:,? who|,? which)? (?:is|was|became)(?: also| now| then| later| currently)?"
_OLDER = r"(?:(?:eldest|oldest|youngest|elder|older|younger|only|first|second|third|late|twin) )*"
_FORMER = r"(?:(?:former|then|current|acting|interim|new|founder and|co-founder and)[ -])*"
_IS = rf"(?:,|{_BE}) (?:the |an? )?"
_OWNER = r"(?:['’]s?| and h(?:is|er))"
_TITLE = r"(?:(?:Mrs?|Ms|Dr|Sir|Lady|Lord|King|Queen|Princes?s?|Emperor|Empress)\.? )?"
_HEAD = (
    r"(?i:(?:chairman|president) and (?:CEO|chief executive(?: officer)?)|CEO|president|chairman"
    r"|chairwoman|chief executive(?: officer)?|head|(?:managing|executive) director"
    r"|(?:director|secretary)[ -]general|general secretary)"
)
_STAFF = (
    r"(?i:(?:(?:senior|chief|assistant|associate|deputy|executive) )?(?:spokes(?:man|woman|person)"
    r"|analyst|economist|professor|researcher|scientist|engineer|reporter|correspondent|employee"
    r"|vice[ -](?:president|chairman)|(?:financial|operating|technology) officer|director))"
)
_HEAD_ZH = "[总總](?:裁|[经經]理|干事)|首席执行官|主席|(?:董事|[执執]行|[校院局部行会會社所])[长長]"
_STAFF_ZH = f"副(?:{_HEAD_ZH})|(?:新闻)?发言人|發言人|副?教授|副?研究[员員]|[记記]者|工程[师師]"


def _both_ways(predicate: Predicate, forward: str, inverse: str) -> list[Wording]:
    return [Wording(predicate, re.compile(it), it is inverse) for it in (forward, inverse)]


def _is_kin(nouns: str) -> str:
    """A, the son of B."""
    return f"{_IS}{_OLDER}(?:{nouns}) of {_TITLE}"


def _has_kin(nouns: str, chinese: str) -> str:
    """A's son, B."""
    return f"{_OWNER} {_OLDER}(?:{nouns}),? {_TITLE}|[的之](?:{chinese})"


_PARENT, _CHILD = "father|mother", "son|daughter"
_SPOUSE, _SIBLING = "wife|husband|widow", "brother|sister"

WORDINGS = [
    *_both_ways(
        "child of",
        f"{_is_kin(_CHILD)}|{_has_kin(_PARENT, '父[亲親]?|母[亲親]?')}",
        f"{_is_kin(_PARENT)}|{_has_kin(_CHILD, '[长長次]?子|[儿兒]子|女[儿兒]')}",
    ),
    *_both_ways(
        "married to",
        f"{_is_kin(_SPOUSE)}|(?:,? who)?(?: is| was)? married (?:to )?{_TITLE}|嫁[给給]了?",
        _has_kin(_SPOUSE, "妻子?|丈夫|夫人"),
    ),
    *_both_ways(
        "sibling of", _is_kin(_SIBLING), _has_kin(_SIBLING, "哥哥|弟弟?|姐姐|妹妹?|兄[长長]?")
    ),
    *_both_ways(
        "heads",
        f"{_IS}{_FORMER}{_HEAD} of (?:the )?|(?:, who)? heads (?:the )?",
        f"(?:['’]s?)? {_FORMER}{_HEAD},? {_TITLE}|的?前?(?:{_HEAD_ZH})",
    ),
    *_both_ways(
        "works for",
        f"(?:{_IS}{_FORMER}{_STAFF} (?:at|for|with|of)|(?:, who)? work(?:s|ed) (?:for|at)) "
        "(?:the )?",
        f"(?:['’]s?)? {_FORMER}{_STAFF},? {_TITLE}|的?前?(?:{_STAFF_ZH})",
    ),
    *_both_ways(
        "owns",
        f"(?:(?:, wh(?:ich|o))? owns|{_IS}(?:owner|parent company) of) (?:the )?|旗下的?|的子公司",
        f"(?:(?:,|{_BE}) (?:wholly )?owned by|{_IS}(?:wholly[ -]owned )?subsidiary of) (?:the )?",
    ),
]

# Around the names, these show that one is only a part of a longer phrase: "the wife of A was".
EMBEDDING = re.compile(r"\b(?:of|to|by|with|for|from|in|at) (?:the )?(?:[A-Z][\w.]* )?$")
GOING_ON = re.compile(r"['’]s?\s|-\w| [A-Z]|的|之")
VERB = re.compile(r"(?!,| who| which).*?\b(?:is|was|became|married|owns|heads|works|worked)\b")
