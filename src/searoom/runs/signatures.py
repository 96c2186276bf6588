"""Sign text with a secret of this user's, so that no file from elsewhere can pass for theirs."""

import hmac
import os
import secrets
from pathlib import Path

import filelock
import platformdirs

SECRET_BYTES = 32


def signature(text: str) -> str | None:
    """Return None where no secret can be kept, as in a home folder that is read-only."""
    try:
        return hmac.new(_secret(), text.encode(), "sha256").hexdigest()
    except OSError:
        return None


def is_signed(text: str, claimed: object) -> bool:
    true = signature(text)
    return true is not None and hmac.compare_digest(ascii(true), ascii(claimed))


def _secret() -> bytes:
    folder = Path(os.environ.get("SEAROOM_DATA_DIR") or platformdirs.user_data_dir("searoom"))
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / "secret"
    with filelock.FileLock(folder / "secret.lock"):
        path.touch(mode=0o600)
        if path.stat().st_size != SECRET_BYTES:
            path.write_bytes(secrets.token_bytes(SECRET_BYTES))
        return path.read_bytes()
