"""PNG, JPEG and TIFF, through Pillow."""

import io
from typing import TYPE_CHECKING, Any

from namesakes.read.errors import MOST_PAGES, Unreadable
from namesakes.read.inputs import PAGE_PIXELS, Content, Scan

if TYPE_CHECKING:
    from PIL.Image import Image

PICTURE_ENDINGS = (".png", ".jpg", ".jpeg", ".tif", ".tiff")


def read_picture(data: bytes, room: int) -> Content:
    picture = _opened(data)
    count = picture.n_frames if picture.format == "TIFF" else 1  # others' frames are no pages
    if count > MOST_PAGES:
        raise Unreadable(f"it is over the limit of {MOST_PAGES:,} pages; split it")
    return Content(scan=Scan([""] * count, list(range(count)), _render))


def _opened(data: bytes) -> Any:
    from PIL import Image, UnidentifiedImageError

    try:
        return Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "TIFF"))
    except UnidentifiedImageError:
        raise Unreadable("it is damaged, or not a PNG, JPEG or TIFF picture") from None
    except Image.DecompressionBombError:
        raise Unreadable("it has too many pixels; save it smaller") from None


def _render(data: bytes, index: int) -> "Image":
    """In shades of grey on white, with square pixels: a fax's are twice as high as wide."""
    from PIL import Image, ImageOps

    picture = _opened(data)
    picture.seek(index)
    across, down = (float(it) for it in picture.info.get("dpi", (1, 1)))
    stretch = across / down if down > 0 and 1 / 4 < across / down < 4 else 1
    if picture.mode.startswith("I;16"):
        picture = picture.convert("I").point(lambda value: value / 256)
    elif picture.has_transparency_data:
        paper = Image.new("RGBA", picture.size, "white")
        picture = Image.alpha_composite(paper, picture.convert("RGBA"))
    width, height = picture.width, picture.height * stretch
    scale = min(1, (PAGE_PIXELS / (width * height)) ** 0.5)
    size = max(1, round(width * scale)), max(1, round(height * scale))
    return ImageOps.autocontrast(picture.convert("L").resize(size))
