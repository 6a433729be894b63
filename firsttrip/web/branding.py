"""The operator's colour on the chat page, with text that stays readable on it."""

_LEAST_CONTRAST = 4.5
_WHITE, _BLACK, _INK, _GROUND = "#ffffff", "#000000", "#17232b", "#f3f6f5"


def stylesheet(colour: str) -> str:
    on_brand = _WHITE if contrast(colour, _WHITE) >= _LEAST_CONTRAST else _BLACK
    as_text = colour if contrast(colour, _GROUND) >= _LEAST_CONTRAST else _INK
    return f":root {{ --brand: {colour}; --on-brand: {on_brand}; --brand-text: {as_text} }}\n"


def contrast(one: str, other: str) -> float:
    """As WCAG defines it."""
    darker, lighter = sorted(map(_luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)


def _luminance(colour: str) -> float:
    channels = (value / 255 for value in bytes.fromhex(colour[1:]))
    red, green, blue = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue
