"""The [webhook] table. Imports nothing heavy."""

from dataclasses import dataclass

from edge.shapes import secret


@dataclass(frozen=True)
class WebhookSettings:
    url: str = secret("TABLESIGHT_WEBHOOK_URL")
    signing_key: str = secret("TABLESIGHT_WEBHOOK_SIGNING_KEY")
