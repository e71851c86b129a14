"""Logs a failure without its message, which may quote the chat."""

import logging
import traceback

log = logging.getLogger(__name__)


def log_failure(what: str, error: BaseException) -> None:
    log.error("%s: %s\n%s", what, type(error).__name__, "".join(traceback.format_tb(error.__traceback__)).rstrip())
