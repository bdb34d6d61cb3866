"""Runs a command under caps on memory and processor time, and prints how it went as JSON.

A child's peak memory starts from its parent's, so this parent is kept small.
"""

import json
import resource
import subprocess
import sys


def main(seconds: int, megabytes: int, command: list[str]) -> None:
    resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
    resource.setrlimit(resource.RLIMIT_AS, (megabytes * 10**6,) * 2)
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    result = {
        "status": done.returncode,
        "out": done.stdout,
        "errors": done.stderr,
        "seconds": usage.ru_utime + usage.ru_stime,
        "peak": usage.ru_maxrss * 1024 / 1e6,
    }
    print(json.dumps(result))


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]), sys.argv[3:])
