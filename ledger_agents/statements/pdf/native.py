"""The child process that runs PDFium and OCR, so that a damaged file can crash nothing else.

The request comes on standard input, as a line of JSON and then the file. Each reply is a line of JSON. The module
imports nothing of the project, because the child starts anew for each file.
"""

import base64
import io
import json
import math
import os
import re
import statistics
import sys
from collections import Counter
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

Word = tuple[str, float, float, float, float]  # the text, and its left, top, right and bottom in points
Reply = dict[str, Any]

_WORD = re.compile(r"[^\s\x00-\x1f\ufffe\uffff]+")
_RIGHT_TO_LEFT = re.compile(r"[\u0590-\u06ff\ufb1d-\ufefc]")
_NO_LETTER = re.compile(r"[\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_WIDTH = 600  # points; an image is measured as if it were a sheet of this width
_OCR_SIDE = 2000  # pixels
_EXCERPT_WIDTH = 1400  # pixels
_FEW_WORDS = 25  # a scan may carry a stamp or a fax header as text
_MOST_FAN = 0.16  # by how much the near edge of a photographed page may be larger than its middle
_CLEARLY = 1.15
_INVISIBLE = 3  # a text render mode


class Refused(Exception):
    """The file cannot be read. The argument is a key of the parent's messages."""


def _upright(box: Any, turn: int, frame: tuple[float, ...]) -> tuple[float, float, float, float]:
    """Returns a box as measured from the top left corner, once the page is turned so that its text is upright."""
    left, bottom, right, top = frame
    if turn == 0:
        return box.left - left, top - box.top, box.right - left, top - box.bottom
    if turn == 90:
        return top - box.top, right - box.right, top - box.bottom, right - box.left
    if turn == 180:
        return right - box.right, box.bottom - bottom, right - box.left, box.top - bottom
    return box.bottom - bottom, box.left - left, box.top - bottom, box.right - left


def _text_words(page: Any, limits: Reply) -> tuple[list[Word] | None, int]:
    """Returns the words that run in the page's main direction, and that direction. Watermarks run in another."""
    text_page = page.get_textpage()
    handle, frame, box = text_page.raw, page.get_bbox(), raw.FS_RECTF()
    count = text_page.count_chars()
    if count > limits["characters"]:
        raise Refused("characters")
    code = raw.FPDFText_GetUnicode
    text = "".join([chr(min(code(handle, index), 0xFFFF)) for index in range(count)])
    if 4 * len(_NO_LETTER.findall(text)) > count:  # its font does not say which letters it draws
        return None, 0
    found = [(m, round(math.degrees(raw.FPDFText_GetCharAngle(handle, m.start())))) for m in _WORD.finditer(text)]
    # Italics made by slanting show as a small angle.
    turns = [(angle + 20) // 90 * 90 % 360 if (angle + 20) % 90 <= 40 else None for _, angle in found]
    turn = next((turn for turn, _ in Counter(turns).most_common() if turn is not None), 0)

    def place(index: int) -> tuple[float, float, float, float]:
        raw.FPDFText_GetLooseCharBox(handle, index, box)
        return _upright(box, turn, frame)

    shown: list[Word] = []
    hidden: list[Word] = []
    for (match, _), direction in zip(found, turns, strict=True):
        if direction == turn:
            mode = raw.FPDFTextObj_GetTextRenderMode(raw.FPDFText_GetTextObject(handle, match.start()))
            words, (first, *rest) = hidden if mode == _INVISIBLE else shown, _pieces(match, place)
            space = (first[4] - first[2]) / 8
            # A font that stands in for a missing one has wider letters, which cover a space that the file does have.
            touches = words and abs(first[1] - words[-1][3]) < space and text[match.start() - 1] == " "
            if touches and not raw.FPDFText_IsGenerated(handle, match.start() - 1):
                words[-1] = (*words[-1][:3], first[1] - space, words[-1][4])
            words += [first, *rest]
    # A scanner's own OCR is all invisible. Elsewhere, invisible text is not part of the statement.
    return (shown + hidden if len(hidden) > len(shown) else shown), turn


def _pieces(match: re.Match[str], place: Any) -> list[Word]:
    """Returns a run of characters as a word, or as several words where its characters stand apart."""
    text, first = match[0], place(match.start())
    last = place(match.end() - 1) if len(text) > 1 else first
    height = first[3] - first[1]
    if abs(last[3] - first[3]) < height / 3 and 0 <= last[0] - first[0] <= 0.75 * height * (len(text) - 1):
        return [(text, first[0], first[1], last[2], first[3])]
    if _RIGHT_TO_LEFT.match(text) and 0 <= first[0] - last[0] <= height * len(text):
        return [(text, last[0], first[1], first[2], first[3])]
    words: list[Word] = []
    for index, character in enumerate(text, match.start()):
        left, top, right, bottom = place(index)
        if words and abs(bottom - words[-1][4]) < height / 2 and abs(left - words[-1][3]) < height / 2:
            words[-1] = (words[-1][0] + character, words[-1][1], words[-1][2], right, words[-1][4])
        else:
            words.append((character, left, top, right, bottom))
    return words


def _has_ocr() -> bool:
    return bool(find_spec("rapidocr") and find_spec("onnxruntime"))


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    return RapidOCR(params={"Global.log_level": "critical", "Global.use_cls": False})


def _legibility(result: Any) -> float:
    """Returns the share of OCR's boxes that are sure and lie flat, which is low for a page on its side or its head."""
    if not result.txts:
        return 1
    flat = (box[1][0] - box[0][0] > box[3][1] - box[0][1] for box in result.boxes)
    return float(statistics.mean(bool(lies and score > 0.9) for lies, score in zip(flat, result.scores, strict=True)))


def _flattened(boxes: Any) -> Any:
    """Returns OCR's boxes as seen from straight above. In a photograph, rows and columns may run towards a point."""
    import numpy as np

    corners = np.array(boxes)
    middle = (corners.min((0, 1)) + corners.max((0, 1))) / 2
    corners -= middle
    height = float(np.median(corners[:, 3, 1] - corners[:, 0, 1]))
    for along, across in ((0, 1), (1, 0)):  # the rows, and then the columns' edges
        ends = np.concatenate([corners[:, 0] + corners[:, 3], corners[:, 1] + corners[:, 2]]) / 2
        reach = np.abs(ends[:, along]).max() or 1
        shear, fan = _alignment(ends[:, along] / reach, ends[:, across], reach, height / 3)
        place = corners[..., along] / reach
        corners[..., across] = (corners[..., across] - shear * place) / (1 + fan * place)
    return (corners + middle).tolist()


def _alignment(places: Any, offsets: Any, reach: float, band: float) -> tuple[float, float]:
    """Returns the shear and the convergence that bring the most points into line. Places lie between -1 and 1."""
    import numpy as np

    def in_line(shear: float, fan: float) -> float:
        bands = (offsets - shear * places) / (1 + fan * places) / band
        counts = np.bincount((2 * (bands - bands.min())).astype(int))
        return float((np.convolve(counts, (1, 2, 1)) ** 2).sum())

    fans = np.linspace(-_MOST_FAN, _MOST_FAN, 81)
    best = max(
        ((shear, fan) for shear in np.linspace(-0.08, 0.08, 65) * reach for fan in fans), key=lambda p: in_line(*p)
    )
    return best if in_line(*best) > _CLEARLY * in_line(0, 0) else (0, 0)


def _scanned_words(image: Any, scale: float) -> tuple[list[Word], float]:
    """Returns the words that OCR finds in an image, and the angle by which the image must be turned to level them."""
    tried = []
    for turn in (0, 90, 270, 180):
        tried.append((_engine()(image.rotate(turn, expand=True)), turn))
        if _legibility(tried[-1][0]) > 0.6:
            break
    result, turn = max(tried, key=lambda attempt: _legibility(attempt[0]))
    image = image.rotate(turn, expand=True)
    if not result.txts:
        return [], 0
    slopes = [
        math.atan2(box[1][1] - box[0][1], box[1][0] - box[0][0])
        for box in result.boxes
        if box[1][0] - box[0][0] > 6 * (box[3][1] - box[0][1])
    ]
    angle = statistics.median(slopes) if slopes else 0.0
    cos, sin = math.cos(angle), math.sin(angle)
    middle_x, middle_y = image.width / 2, image.height / 2

    def level(point: Any) -> tuple[float, float]:
        x, y = float(point[0]) - middle_x, float(point[1]) - middle_y
        return (middle_x + x * cos + y * sin) * scale, (middle_y - x * sin + y * cos) * scale

    words, boxes = [], _flattened([[level(point) for point in box] for box in result.boxes])
    for text, box in zip(result.txts, boxes, strict=True):
        xs, ys = zip(*box, strict=True)
        left, step = min(xs), (max(xs) - min(xs)) / max(len(text), 1)
        middle, half = sum(ys) / 4, (ys[2] + ys[3] - ys[0] - ys[1]) / 4 * 0.85
        for m in _WORD.finditer(text):
            words.append((m[0], left + step * m.start(), middle - half, left + step * m.end(), middle + half))
    return words, turn + math.degrees(angle)


def _photograph(data: bytes, limits: Reply) -> Any:
    from PIL import Image

    Image.MAX_IMAGE_PIXELS = None  # checked for each frame, before it is decoded
    image = Image.open(io.BytesIO(data), formats=["PNG", "JPEG", "TIFF", "WEBP", "GIF"])
    if getattr(image, "n_frames", 1) > limits["scans"]:
        raise Refused("scans")
    return image


def _frame(image: Any, index: int, limits: Reply) -> Any:
    from PIL import ImageOps

    image.seek(index)
    if image.width * image.height > limits["pixels"]:
        raise Refused("pixels")
    frame = ImageOps.exif_transpose(image).convert("RGB")
    frame.thumbnail((_OCR_SIDE, _OCR_SIDE))
    return frame


def _document(data: bytes, passwords: list[str], limits: Reply) -> Any:
    for password in (None, *passwords):
        try:
            document = pdfium.PdfDocument(data, password=password)
        except pdfium.PdfiumError as error:
            if error.err_code != raw.FPDF_ERR_PASSWORD:
                raise
        else:
            if len(document) > limits["pages"]:
                raise Refused("pages")
            return document
    raise Refused("wrong-password" if passwords else "password")


def _is_scan(page: Any, limits: Reply) -> bool:
    """Returns whether images cover much of the page."""
    covered = 0.0
    for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]):
        if math.prod(image.get_px_size()) > limits["pixels"]:
            raise Refused("pixels")
        left, bottom, right, top = image.get_bounds()
        covered += (right - left) * (top - bottom)
    return bool(covered > math.prod(page.get_size()) / 4)


def _is_drawn(page: Any) -> bool:
    """Returns whether the page has so many shapes that they may be its letters."""
    return bool(raw.FPDFPage_CountObjects(page) > 300)


def _read_pdf(data: bytes, request: Reply) -> Iterator[Reply]:
    limits, scans = request["limits"], []
    document = _document(data, request["passwords"], limits)
    for index in range(len(document)):
        page = document[index]
        words, turn = _text_words(page, limits)
        if words is None or (len(words) < _FEW_WORDS and (_is_scan(page, limits) or _is_drawn(page))):
            scans.append(index)
        else:
            yield {"number": index + 1, "words": words, "angle": (turn + page.get_rotation()) % 360, "scanned": False}
        page.close()
    if len(scans) > limits["scans"]:
        raise Refused("scans")
    for index in scans:
        if not _has_ocr():
            yield {"number": index + 1, "words": None}
            continue
        page = document[index]
        scale = _OCR_SIDE / max(page.get_size())
        words, angle = _scanned_words(page.render(scale).to_pil(), 1 / scale)
        yield {"number": index + 1, "words": words, "angle": angle, "scanned": True}


def _read_image(data: bytes, request: Reply) -> Iterator[Reply]:
    image = _photograph(data, request["limits"])
    for index in range(getattr(image, "n_frames", 1) if image.format == "TIFF" else 1):
        frame = _frame(image, index, request["limits"])
        if not _has_ocr():
            yield {"number": index + 1, "words": None}
            continue
        words, angle = _scanned_words(frame, _WIDTH / frame.width)
        yield {"number": index + 1, "words": words, "angle": angle, "scanned": True}


def _excerpt(data: bytes, request: Reply) -> Iterator[Reply]:
    """Yields a PNG of the part of a page around a box, with the box tinted."""
    from PIL import Image, ImageDraw

    index, angle, limits = request["page"] - 1, request["angle"], request["limits"]
    if request["pdf"]:
        page = _document(data, request["passwords"], limits)[index]
        _is_scan(page, limits)  # refuses an oversized image
        scale = _EXCERPT_WIDTH / max(page.get_size()) * 1.4
        image = page.render(scale).to_pil().convert("RGB")
    else:
        image = _frame(_photograph(data, limits), index, limits)
        scale = image.width / _WIDTH
    turn = round(angle / 90) * 90
    image = image.rotate(turn, expand=True).rotate(angle - turn, Image.Resampling.BILINEAR, fillcolor="white")
    left, top, right, bottom = (side * scale for side in request["box"])
    ImageDraw.Draw(image, "RGBA").rectangle((left - 4, top - 2, right + 4, bottom + 2), fill=(255, 200, 0, 60))
    margin, png = 26 * scale, io.BytesIO()
    around = (left - margin, top - margin, right + margin, bottom + margin)
    sides = [min(max(side, 0), most) for side, most in zip(around, image.size * 2, strict=True)]
    image.crop(sides).save(png, "PNG")
    yield {"png": base64.b64encode(png.getvalue()).decode()}


def main() -> None:
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # what a library prints is no reply
    request = json.loads(sys.stdin.buffer.readline())
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (request["limits"]["memory"],) * 2)
    elif sys.platform == "win32":
        import msvcrt

        msvcrt.SetErrorMode(msvcrt.SEM_NOGPFAULTERRORBOX)  # or a crash waits for someone to close its dialog
    job = _excerpt if "box" in request else _read_pdf if request["pdf"] else _read_image
    try:
        for reply in job(sys.stdin.buffer.read(), request):
            print(json.dumps(reply), file=replies, flush=True)
    except Refused as refused:
        print(json.dumps({"refused": refused.args[0]}), file=replies, flush=True)


if __name__ == "__main__":
    main()
