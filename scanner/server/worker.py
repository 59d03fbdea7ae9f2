"""A worker process. It takes jobs on standard input and replies on standard output, until that closes."""

import json
import os
import signal
import sys
import threading
import time
import traceback
from typing import Any

from scanner.errors import ScannerError
from scanner.server.frames import ERROR, HEADER, PROGRESS, RESULT, frame


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The server hears Ctrl-C too, and ends its workers.
    threading.Thread(target=_end_with, args=[os.getppid()], daemon=True).start()
    jobs, replies = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)

    def reply(kind: bytes, value: Any) -> None:
        replies.write(frame(kind, value))
        replies.flush()

    from scanner.server.building import Builder
    from scanner.server.service import Service

    builder = Builder(lambda progress: reply(PROGRESS, progress))
    target: object = builder
    while header := jobs.read(HEADER.size):
        job, arguments = json.loads(jobs.read(HEADER.unpack(header)[1]))
        try:
            if job == "open":
                target = Service(**arguments)
                reply(RESULT, target.models())
            else:
                reply(RESULT, getattr(target, job)(**arguments))
        except (ScannerError, OSError) as problem:
            reply(ERROR, [400, str(problem)])
        except Exception:  # A fault of ours. The next job need not suffer for it.
            traceback.print_exc()
            reply(ERROR, [500, "an internal error; the server's log has the details"])


def _end_with(parent: int) -> None:
    """A server that is killed outright leaves no work running."""
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(1)


if __name__ == "__main__":
    main()
