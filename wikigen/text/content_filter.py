"""The one exclude-and-redact step that all text passes before it is indexed, shown or sent."""

import hashlib
from collections.abc import Collection, Sequence
from functools import cached_property

from wikigen import resources
from wikigen.text.excluded_mentions import ExcludedMentions
from wikigen.text.exclusion import Exclusion, compiled
from wikigen.text.secrets.files import is_secret_content, is_secret_path


class ContentFilter:
    """It can be sent to a worker process."""

    def __init__(
        self,
        include: Sequence[str] = (),
        exclusion: Exclusion | None = None,
        folder: str | None = None,
        secret_files_allowed: Sequence[str] = (),
        paths: Collection[str] = (),
        earlier_paths: Collection[str] = (),
    ) -> None:
        """The repository's paths tell which bare names are those of excluded files."""
        self.include, self.exclusion, self.folder = tuple(include), exclusion or Exclusion(), folder
        self._secret_files_allowed = tuple(secret_files_allowed)
        self._included = compiled("include", include)
        self._allowed_secrets = compiled("allow_secret_files", secret_files_allowed)
        self._mentions = ExcludedMentions(self.exclusion, paths, earlier_paths) if self.exclusion else None
        self._verdicts: dict[str, bool] = {}

    def __getstate__(self) -> dict[str, object]:
        """It is sent with each job, and the verdicts on every path would be most of it."""
        return vars(self) | {"_verdicts": {}}

    @cached_property
    def version(self) -> str:
        """Changes with anything that `clean` or `allows` depends on."""
        names = self._mentions and self._mentions.hidden
        settings = (self.include, self.exclusion, self.folder, self._secret_files_allowed, names)
        return hashlib.sha256(repr((settings, resources.build_version())).encode()).hexdigest()[:16]

    @property
    def narrows(self) -> bool:
        """Whether any setting leaves files out."""
        return bool(self.exclusion or self.include or self.folder)

    def allows(self, path: str) -> bool:
        """Whether the path, today's or an earlier one, may appear anywhere."""
        if path not in self._verdicts:
            self._verdicts[path] = (
                (not self.folder or path.startswith(self.folder + "/"))
                and (not self.include or self._included.match_file(path))
                and not self.excludes(path)
            )
        return self._verdicts[path]

    def excludes(self, path: str) -> bool:
        """Whether the user asked to hide the path, as against its being out of scope."""
        return self.exclusion.matches(path)

    def withholds(self, path: str, text: str = "") -> bool:
        """Whether the file exists to hold secrets. Its name may be shown, and none of its content."""
        holds_secrets = is_secret_path(path) or (bool(text) and is_secret_content(path, text))
        return holds_secrets and not self._allowed_secrets.match_file(path)

    def clean(self, text: str, path: str = "") -> str:
        """The text with secrets, email addresses and excluded names as `[redacted]`, line for line."""
        return self.clean_and_count(text, path)[0]

    def clean_and_count(self, text: str, path: str = "") -> tuple[str, int]:
        """Also gives the number of secrets."""
        # Its patterns are slow to compile, and a build with nothing to do cleans no text.
        from wikigen.text.redaction import redact_and_count

        text, secrets = redact_and_count(text, path)
        return self._mentions.redact(text, path) if self._mentions else text, secrets
