"""`tablesight doctor`: checks everything that the daemon needs, and names each fix."""

import json
import logging
from argparse import Namespace
from itertools import chain

from edge.cli.settings import config_file, settings
from edge.doctor import devices, links, sight, system
from edge.doctor.bundle import write_bundle

_log = logging.getLogger(__name__)


def main(options: Namespace) -> int:
    config, findings = settings(options), []
    for finding in chain(
        system.check_disk(config),
        system.check_permissions(config, config_file(options)),
        system.check_power(),
        sight.check_sight(config),
        links.check_broker(config),
        links.check_lichess(config),
        devices.check_ports(config),
        devices.check_page(config),
        devices.check_audio(config),
        devices.check_engine(config),
        devices.check_robot(config),
    ):
        print(json.dumps(vars(finding)) if options.json else finding, flush=True)
        findings.append(finding)
    if options.bundle:
        if frames := write_bundle(options.bundle, config, findings):
            _log.info("%s holds %d pictures; look at them before sharing", options.bundle, frames)
        else:
            _log.info("%s holds no pictures; set keep_frames to keep some", options.bundle)
    return int(any(finding.verdict == "fail" for finding in findings))
