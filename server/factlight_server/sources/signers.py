"""The certificates that vouch for signers of Content Credentials: the C2PA's lists, and any of the operator's own."""

import logging
import ssl
import time

from factlight_server.errors import InvalidInput
from factlight_server.settings import Settings
from factlight_server.sources.download import fetch_small

log = logging.getLogger(__name__)

_LISTS = ("C2PA-TRUST-LIST.pem", "C2PA-TSA-TRUST-LIST.pem")
_FRESH_SECONDS = 7 * 24 * 3600
_RETRY_SECONDS = 3600


class Signers:
    def __init__(self, settings: Settings) -> None:
        self._folder = settings.home / "signers"
        self._settings = settings
        self._tried_at = 0.0

    def trusted(self) -> str:
        return "\n".join(file.read_text("ascii", "ignore") for file in sorted(self._folder.glob("*.pem")))

    def update(self) -> None:
        """A failure leaves the lists as they were."""
        files, now = [self._folder / name for name in _LISTS], time.time()
        stale = [file for file in files if not file.exists() or file.stat().st_mtime < now - _FRESH_SECONDS]
        if not stale or now - self._tried_at < _RETRY_SECONDS:
            return
        self._tried_at = now
        try:
            for file in stale:
                listed = fetch_small(f"{self._settings.signers_url}/{file.name}", offline=self._settings.offline)
                # Raises for a proxy's page, or anything else that holds no certificate.
                ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(cadata=listed.decode("ascii", "ignore"))
                self._folder.mkdir(parents=True, exist_ok=True)
                file.with_suffix(".partial").write_bytes(listed)
                file.with_suffix(".partial").replace(file)
        except (InvalidInput, OSError, ValueError) as error:
            log.info("The list of signers was not updated: %s", error)
