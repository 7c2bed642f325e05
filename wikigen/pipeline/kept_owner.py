"""Finding the part of `kept/` that belongs to the repository that is being built."""

from contextlib import closing, suppress
from dataclasses import asdict

import msgspec

from wikigen.errors import WikigenError
from wikigen.git.identity import Identity, IdentityCheck, identity_of
from wikigen.git.repository import Repository
from wikigen.model import Staged
from wikigen.storage.cache import content_key
from wikigen.storage.kept import OWNER_FILE, KeptFolder
from wikigen.storage.wiki_folder import WikiFolder


def kept_of(repository: Repository, root: KeptFolder, folder: WikiFolder) -> Staged[KeptFolder]:
    """The first repository to keep something has the folder itself, and each other one a part of it."""
    check = IdentityCheck(repository)
    owner = asdict(check.identity)
    if root.is_empty():
        return root.owned_by(owner), []
    if root.owner() is None:
        last = _last_built(folder)
        if last is None or check.is_same(last):
            return root.owned_by(owner), []
        root.owned_by(asdict(last)).record_owner()
    for kept in (root, *root.parts()):
        if check.is_same(msgspec.convert(kept.owner() or {}, Identity)):
            return kept.owned_by(owner), []
    warning = (
        f"The discussions and prose in {root.folder} belong to another repository, so they were left as they "
        f"are and not used. If this is the same repository, delete {OWNER_FILE} there and build again."
    )
    return root.part(content_key(owner)[:12]).owned_by(owner), [warning]


def _last_built(folder: WikiFolder) -> Identity | None:
    """The first release recorded no owner, so what it kept belongs to the repository of its last build."""
    from wikigen.storage.catalog import Catalog

    with suppress(WikigenError), closing(Catalog(folder.published().folder)) as catalog:
        return identity_of((catalog.commit,), {file.path: file.blob for file in catalog.files.all()})
    return None
