"""Whether a file touches logins, payments or personal data."""

import re

# Stricter than the list for a design's fields: in code and prose, a token or an address is mostly something else.
_WORDS = {
    "logins": r"passwords?|passphrase|logins?|logs? in (as|with)|sign ?in|(un)?authenticat\w+|(un)?authori[sz]\w+"
    r"|(o ?)?auth2?|jwt|credentials?|api keys?|bearer|(access|refresh|auth|session) tokens?|security schemes?",
    "payments": r"payments?|billing(?! address)|refunds?|iban|cv[vc]|credit cards?|card (number|holder)|stripe|paypal",
    "personal data": r"e ?mails?|phone|(first|last|sur|family) ?name|(postal|home|street|billing|shipping) address"
    r"|postcode|(postal|zip) code|birth ?(day|date)|date of birth|ssn|passport|personal data|pii",
}
_PATTERNS = {sort: re.compile(rf"\b({words})\b") for sort, words in _WORDS.items()}
_BETWEEN_WORDS = re.compile(r"[_-]|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


def sensitive_matter(name: str, text: str) -> str | None:
    """The first sign of one, as in `logins ('password' on line 3)`."""
    words = _in_words(text)
    for sort, pattern in _PATTERNS.items():
        if found := pattern.search(words):
            line = words.count("\n", 0, found.start()) + 1
            return f"{sort} ('{found[0]}' on line {line})"
        if found := pattern.search(_in_words(name)):
            return f"{sort} ('{found[0]}' in its name)"
    return None


def _in_words(text: str) -> str:
    return _BETWEEN_WORDS.sub(" ", text).lower()
