"""A photo's metadata can say where its sender lives, and the members' page is open to anyone with its link."""

import io

from PIL import Image, ImageOps

_FORMATS = ["JPEG", "PNG", "GIF", "WEBP"]
# A larger JPEG is decoded at a half, a quarter or an eighth of its size. Any other picture is refused.
_MAX_PIXELS = 20_000_000
_SHORT_SIDE = 1500
_QUALITY = 90


def without_metadata(data: bytes) -> bytes | None:
    """Unchanged if it has none. None for what is no picture, or too large a one to decode."""
    try:
        with Image.open(io.BytesIO(data), formats=_FORMATS) as image:
            image.draft(None, (_SHORT_SIDE, _SHORT_SIDE))
            if image.width * image.height > _MAX_PIXELS:
                return None
            if not (image.getexif() or image.info.keys() & {"xmp", "photoshop", "comment"}):
                return data
            ImageOps.exif_transpose(image, in_place=True)
            image.info = {key: image.info[key] for key in image.info.keys() & {"transparency", "icc_profile"}}
            image.save(cleaned := io.BytesIO(), image.format, quality=_QUALITY)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return None
    return cleaned.getvalue()
