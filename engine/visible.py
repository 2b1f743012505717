"""Outside text, made safe to show."""

import re

_LINE_BREAKS = re.compile(r"(?<! ) *+[\t\n\r\v\f\x85\u2028\u2029]\s*")
# Controls, the marks that reorder a line, and the stand-ins for bytes that were not text.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def _picture(control: re.Match[str]) -> str:
    code = ord(control[0])
    return chr(0x2400 + code) if code < 0x20 else f"<U+{code:04X}>"


def visible(text: str) -> str:
    """The text on one line, with each character that could steer a terminal shown as a symbol."""
    if text.isprintable():
        return text
    text = _LINE_BREAKS.sub(" ", text)
    return text if text.isprintable() else _CONTROLS.sub(_picture, text)


def escape_controls(json_text: str) -> str:
    """The same JSON value, with nothing in it that could steer a terminal."""
    if json_text.isprintable():
        return json_text
    return _CONTROLS.sub(lambda control: f"\\u{ord(control[0]):04x}", json_text)
