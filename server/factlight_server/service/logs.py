"""The log of a server or a worker: a JSON object a line, with no page text and no secret."""

import json
import logging
import traceback
from datetime import UTC, datetime


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
            **getattr(record, "fields", {}),
        }
        if record.exc_info and record.exc_info[0]:
            # An exception's own message may quote the input, so only its kind and place are given.
            frames = traceback.extract_tb(record.exc_info[2])
            line["error"] = record.exc_info[0].__name__
            line["trace"] = [f"{frame.filename}:{frame.lineno} {frame.name}" for frame in frames]
        return json.dumps(line)


def start_logging(level: str) -> None:
    """`level` is that of Factlight's own lines. Libraries log addresses below `warning`, and those hold claims."""
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("factlight_server").setLevel(level.upper())
    logging.getLogger("dbos").handlers = [handler]
    # It names the page that it could not read.
    logging.getLogger("trafilatura").setLevel(logging.CRITICAL)
