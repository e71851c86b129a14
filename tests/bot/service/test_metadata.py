import io

import pytest
from PIL import ExifTags, Image

from bot.service.metadata import without_metadata


def picture(kind, size=(40, 20), mode="RGB", **options):
    Image.new(mode, size).save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_a_photo_loses_its_place_and_stays_upright(kind):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSMapDatum] = "where I live"
    photo = picture(kind, exif=exif, xmp=b"<x>where I live</x>")
    cleaned = without_metadata(photo)
    assert b"where I live" in photo and b"where I live" not in cleaned
    with Image.open(io.BytesIO(cleaned)) as image:
        assert (image.format, image.size) == (kind, (20, 40))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "GIF", "WEBP"])
def test_a_screenshot_is_left_as_it_is(kind):
    assert without_metadata(picture(kind)) == picture(kind)


def test_what_is_no_picture_or_unpacks_too_far_is_refused():
    for data in (b"<svg onload='x'/>", b"\xff\xd8\xff junk", picture("BMP"), picture("PNG", (6000, 6000), "1")):
        assert without_metadata(data) is None
