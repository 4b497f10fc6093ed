"""`tablesight link`: the address of the web page, with its token."""

import logging
from argparse import Namespace

from edge.cli.settings import settings
from edge.web.access import needs_token, token_for
from edge.web.address import port_in_use, urls

_log = logging.getLogger(__name__)


def main(options: Namespace) -> int:
    config = settings(options)
    print(*urls(config.web.listen, port_in_use(config), token_for(config)), sep="\n")
    if needs_token(config.web):
        _log.info("whoever has this link can see the camera's picture and change games")
    else:
        _log.info('only this machine can open it; for a phone, set [web] listen = "0.0.0.0:8420"')
    return 0
