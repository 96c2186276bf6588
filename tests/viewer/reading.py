"""Reads a page: above all, the chart's pixels by place on the sea."""

import io
from base64 import b64decode

import numpy as np
from PIL import Image

from .staging import HEIGHT, WIDTH

SEA = (207, 228, 236)
LAND = (233, 220, 174)
NAVY = (18, 58, 102)
WHITE = (255, 255, 255)
INK = (20, 48, 74)
GOLD = (244, 184, 28)
FIRE = (242, 106, 27)

HOSTILE = "</script><b id=injected><!--<script>{{ 7*7 }} &amp; '\"\u2028 é"
OVERFLOW = """[
    document.documentElement.scrollWidth - innerWidth,
    document.documentElement.scrollHeight - innerHeight,
]"""


def seek(page, fragment):
    """Follow a new fragment, and wait until the page has."""
    page.evaluate(
        """fragment => new Promise(done => {
            addEventListener("hashchange", () => done(), {once: true});
            location.hash = fragment;
        })""",
        fragment,
    )


class Picture:
    """The unzoomed chart as it is now. It finds the sea from the pixels alone."""

    def __init__(self, page, size=(WIDTH, HEIGHT)):
        address = page.evaluate("document.getElementById('chart').toDataURL()")
        image = Image.open(io.BytesIO(b64decode(address.partition(",")[2])))
        self.pixels = np.asarray(image.convert("RGBA")).astype(int)
        self.box = page.locator("#chart").bounding_box()
        self.density = image.width / self.box["width"]
        opaque = self.pixels[..., 3] > 200
        spans = [np.flatnonzero(opaque.sum(axis) > opaque.sum(axis).max() / 2) for axis in (0, 1)]
        framed = np.array([len(span) for span in spans])
        # The border is about 5 CSS pixels wide all round.
        self.scale = ((framed - 10.5 * self.density) / size).max()
        middle = np.array([(span[0] + span[-1] + 1) / 2 for span in spans])
        self.origin = middle - self.scale * (np.array(size) - 1) / 2

    def colour(self, x, y):
        column, row = self._pixel(x, y).astype(int)
        return self.pixels[row, column, :3]

    def shows(self, colour, x, y):
        return np.abs(self.colour(x, y) - colour).max() < 24

    def patch(self, x, y, radius):
        left, top = self._pixel(x - radius, y - radius).astype(int)
        right, bottom = self._pixel(x + radius, y + radius).astype(int)
        return self.pixels[top:bottom, left:right, :3]

    def count(self, colour, x, y, radius):
        return len(self._matches(colour, x, y, radius))

    def centre(self, colour, x, y, radius):
        """The point in the middle of a colour's pixels near (x, y)."""
        corner = self._pixel(x - radius, y - radius).astype(int)
        middle = corner + self._matches(colour, x, y, radius).mean(axis=0)[::-1] + 0.5
        return (middle - self.origin) / self.scale

    def on_page(self, x, y):
        return (self._pixel(x, y) / self.density + (self.box["x"], self.box["y"])).tolist()

    def _matches(self, colour, x, y, radius):
        return np.argwhere(np.abs(self.patch(x, y, radius) - colour).max(axis=2) < 24)

    def _pixel(self, x, y):
        return self.origin + self.scale * np.array([x, y])
