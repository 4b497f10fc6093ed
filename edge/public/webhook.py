"""Posts every event to a URL: in order, and at least once."""

import hmac
import os
import re

import urllib3
from urllib3.exceptions import HTTPError

from edge.errors import UsageError
from edge.events import Entry
from edge.log import EventLog
from edge.public.backoff import backoff
from edge.public.delay import DelayedLog
from edge.public.settings import WebhookSettings

TIMEOUT_S = 10.0


class Webhook:
    """Its URL is often a secret, so no message gives it."""

    def __init__(self, name: str, settings: WebhookSettings, late: DelayedLog) -> None:
        if not re.fullmatch(r"https?://[^/@\s]+(/\S*)?", settings.url):
            raise UsageError("webhook.url: give an http:// or https:// address, with no password")
        self._name, self._settings, self._late = name, settings, late
        self._pool = urllib3.PoolManager(retries=False, timeout=TIMEOUT_S)

    def __call__(self, log: EventLog) -> None:
        for batch in self._late.batches(log.mark(self._name)):
            for entry in batch:
                failures = 0
                while trouble := self._post(entry):
                    if log.is_closed:
                        return
                    log.report(self._name, f"The webhook {trouble}. Its events wait.")
                    log.rest(backoff(failures := failures + 1))
                log.set_mark(self._name, entry.seq)
                if failures:
                    log.report(self._name, "", "The webhook takes events again.")

    def _post(self, entry: Entry) -> str:
        """Returns the trouble, if any."""
        body = entry.to_json().encode()
        headers = {"Content-Type": "application/json", "User-Agent": "Tablesight"}
        if key := self._settings.signing_key:
            headers["Tablesight-Signature"] = (
                f"sha256={hmac.digest(os.fsencode(key), body, 'sha256').hex()}"
            )
        try:
            response = self._pool.request(
                "POST",
                self._settings.url,
                body=body,
                headers=headers,
                redirect=False,
                preload_content=False,
            )
            response.read(65536)
            response.close()  # which drops the connection only if the answer goes on
        except (HTTPError, OSError):
            return "cannot be reached"
        return "" if 200 <= response.status < 300 else f"answers with HTTP {response.status}"
