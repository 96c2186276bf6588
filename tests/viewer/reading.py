"""Reads the chart's pixels by place on the sea."""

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
        return int((np.abs(self.patch(x, y, radius) - colour).max(axis=2) < 24).sum())

    def on_page(self, x, y):
        return (self._pixel(x, y) / self.density + (self.box["x"], self.box["y"])).tolist()

    def _pixel(self, x, y):
        return self.origin + self.scale * np.array([x, y])
