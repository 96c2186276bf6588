"""Helpers that tests in several folders share."""

import os

import pytest


def lacking(reason):
    """Skip for a user who lacks a tool. CI installs every tool, so there it is a failure."""
    if os.environ.get("CI") == "true":
        pytest.fail(reason)
    pytest.skip(reason)
