"""Name a user's function or class in a run, and find it again when the run goes on.

A run may come from someone else, so the names in it prove nothing. Each is therefore signed,
together with the folder that held the code. The file's contents are not, so that it can be mended.
"""

import contextlib
import json
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from searoom.arena.user_player import (
    MODULE_AND_OBJECT,
    LoadedPlayer,
    code_file,
    import_module,
    import_object,
    local_file,
    typed_name,
)
from searoom.runs.metadata import RunMetadata
from searoom.runs.processes import fetching_code
from searoom.runs.signatures import is_signed, signature
from searoom.runs.store import RunStore


def reference_to(code: Any) -> str | None:
    """Return `module:name` if that names the code. A script goes by its file's name."""
    module, name = sys.modules.get(getattr(code, "__module__", "")), getattr(code, "__name__", "")
    if getattr(module, name, None) is not code:
        return None
    home = code.__module__
    if home == "__main__":
        spec, file = getattr(module, "__spec__", None), getattr(module, "__file__", None)
        home = spec.name if spec else Path(file or "").stem
    return f"{typed_name(home)}:{name}" if home else None


def is_reference(text: object) -> bool:
    return isinstance(text, str) and MODULE_AND_OBJECT.fullmatch(text) is not None


@contextlib.contextmanager
def new_run(folder: Path, metadata: RunMetadata, code: Mapping[str, Any]) -> Iterator[RunStore]:
    """Begin a run, and sign the user's code in it, which `code` holds by role."""
    with RunStore.create(folder, metadata) as store:
        for role, reference in metadata.references.items():
            sign_code(store, role, code[role], reference)
        yield store


def sign_code(store: RunStore, role: str, code: Any, reference: str | None) -> None:
    """Note that this user gave the run `code`, which is what `reference` names, if anything."""
    if reference is not None and (folder := _folder_named_from(code, reference)):
        metadata = store.metadata()
        signed = signature(_statement(metadata, role, reference, folder))
        note = {"reference": reference, "signature": signed}
        store.update(code=metadata.model_dump()["code"] | {role: note})


def signed_reference(store: RunStore, role: str) -> str | None:
    """Return the name of the code that this user gave the run from the current folder."""
    metadata = store.metadata()
    note = metadata.code.get(role)
    if note is None or note.reference is None:
        return None
    if not is_signed(_statement(metadata, role, note.reference, Path.cwd()), note.signature):
        return None
    is_here = code_file(note.reference) or local_file(note.reference.partition(":")[0])
    return note.reference if is_here else None


def fetch(reference: str) -> Any:
    """Import code for a run that exists, so its file must not start another."""
    with fetching_code():
        return import_object(reference)


def _statement(metadata: RunMetadata, role: str, reference: str, folder: Path) -> str:
    return json.dumps([metadata.id, role, reference, str(folder.resolve())])


def _folder_named_from(code: Any, reference: str) -> Path | None:
    if isinstance(code, LoadedPlayer):
        return Path.cwd()
    if not is_reference(reference):
        return None
    name = reference.partition(":")[0].removesuffix(".py")
    is_home = reference_to(code) == reference
    module = sys.modules[code.__module__] if is_home else import_module(name)
    if not getattr(module, "__file__", None):
        return None
    file = Path(str(module.__file__)).absolute()
    depth = name.count(".") + (file.stem == "__init__")
    return next(iter(file.parents[depth:]), None)
