"""An answer's pictures: their limits, and what passes for one."""

import re
from dataclasses import replace

from core.chat.message import Media, placeholder_kind
from core.faq.entry import Answer, Excerpt
from core.faq.literal import digest

MAX_PICTURE_BYTES = 5 * 2**20
MAX_GROUP_PICTURE_BYTES = 100 * 2**20

# Raster formats only: SVG can hold a script.
_SIGNATURE = re.compile(
    rb"(?P<jpeg>\xff\xd8\xff)|(?P<png>\x89PNG\r\n\x1a\n)|(?P<gif>GIF8[79]a)|(?P<webp>RIFF.{4}WEBPVP8)", re.DOTALL
)


def image_type(data: bytes) -> str | None:
    found = _SIGNATURE.match(data)
    return f"image/{found.lastgroup}" if found else None


def picture_id(media: Media) -> str:
    """A source can be an address with a key in it, so pages show only this."""
    return digest(media.source)


def with_media_of(old: Answer | None, typed: Excerpt) -> tuple[Excerpt, ...]:
    """A rewritten answer's parts. Media stay while their placeholder does, and stay their senders' to erase."""
    kinds = {placeholder_kind(found) for found in re.findall(r"\[\w+\]", typed.text)}
    kept = (part for part in (old.parts if old else ()) if any(media.kind in kinds for media in part.media))
    return (typed, *(replace(part, text="") for part in kept))
