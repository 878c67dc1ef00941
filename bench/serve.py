"""Loads `riposte serve` on loopback, and compares its throughput with the library's own.

Each connection sends its next request as soon as the last is answered. The run ends after
--requests or --seconds, whichever comes first. The load comes from this process, on the same cores.
"""

import argparse
import itertools
import json
import os
import select
import socket
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from rows import Row

BUILD = Path(__file__).resolve().parents[1] / "build"
PATIENCE = 60


@dataclass
class Client:
    link: socket.socket
    sent_at: float = 0.0
    received: bytes = b""


@dataclass
class Run:
    latencies: list[float] = field(default_factory=list)
    errors: int = 0
    seconds: float = 0.0
    resident_mb: dict[int, float] = field(default_factory=dict)


def read_requests(logs: Path, choices: int) -> list[bytes]:
    requests = []
    for line in filter(bytes.strip, logs.read_bytes().splitlines()):
        messages = json.loads(line)["messages"]
        body = json.dumps({"model": "any", "n": choices, "messages": messages}).encode()
        head = "POST /v1/chat/completions HTTP/1.1\r\nHost: localhost\r\n"
        head += f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n"
        requests.append(head.encode() + body)
    return requests


def usage(pid: int) -> tuple[float, float]:
    """A process's CPU seconds and resident megabytes."""
    fields = Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()
    seconds = (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
    return seconds, int(fields[21]) * os.sysconf("SC_PAGESIZE") / 1e6


def is_whole(response: bytes) -> bool:
    head, gap, body = response.partition(b"\r\n\r\n")
    return bool(gap) and len(body) == int(head.partition(b"Content-Length: ")[2].split(b"\r", 1)[0])


def load(pid: int, links: list[socket.socket], requests: Iterator[bytes], seconds: float) -> Run:
    run, began = Run(), time.perf_counter()
    busy = {link.fileno(): Client(link) for link in links}

    def send_next(client: Client, now: float) -> None:
        request = next(requests, None) if now - began < seconds else None
        if request is None:
            del busy[client.link.fileno()]
            return
        client.sent_at, client.received = now, b""
        client.link.sendall(request)

    with select.epoll() as events:
        for client in list(busy.values()):
            events.register(client.link, select.EPOLLIN)
            send_next(client, time.perf_counter())
        while busy:
            ready = events.poll(PATIENCE) or sys.exit("the server stopped answering")
            for descriptor, _ in ready:
                client = busy[descriptor]
                client.received += client.link.recv(65536) or sys.exit("a connection was closed")
                if not is_whole(client.received):
                    continue
                now = time.perf_counter()
                run.latencies.append(now - client.sent_at)
                run.errors += not client.received.startswith(b"HTTP/1.1 200")
                if len(run.latencies) % 10_000 == 0:
                    run.resident_mb[len(run.latencies)] = usage(pid)[1]
                send_next(client, now)
    run.seconds = time.perf_counter() - began
    run.resident_mb[len(run.latencies)] = usage(pid)[1]
    return run


def percentiles(run: Run) -> str:
    cuts = statistics.quantiles(run.latencies * 2, n=100)  # it refuses a single value
    return f"p50 {1e3 * cuts[49]:.2f} ms, p99 {1e3 * cuts[98]:.2f} ms"


def measure(options: argparse.Namespace, pid: int, port: int, library: dict[str, float]) -> int:
    requests = itertools.cycle(read_requests(options.logs, 1))
    links = [socket.create_connection(("127.0.0.1", port)) for _ in range(options.connections)]
    load(pid, links, itertools.islice(requests, 256), PATIENCE)
    server_cpu, client_cpu = usage(pid)[0], time.process_time()
    run = load(pid, links, itertools.islice(requests, options.requests), options.seconds)
    server_cpu, client_cpu = usage(pid)[0] - server_cpu, time.process_time() - client_cpu
    for_three = itertools.cycle(read_requests(options.logs, 3))
    alone = load(pid, links[:1], itertools.islice(for_three, 2000), options.seconds / 4)

    count = len(run.latencies)
    rate, own_rate = count / run.seconds, library["replies"] / library["seconds"]
    own_cpu = library["cpu_seconds"] / library["replies"]
    print(f"library: {own_rate:.0f} replies/s, {1e6 * own_cpu:.0f} us of CPU each")
    print(f"server:  {rate:.0f} replies/s, {1e6 * server_cpu / count:.0f} us of CPU each")
    print(f"share:   {rate / own_rate:.1%} by the clock, {own_cpu * count / server_cpu:.1%} by CPU")
    print(f"client:  {1e6 * client_cpu / count:.0f} us of CPU each")
    print(f"{len(links)} connections: {count} requests, {run.errors} errors, {percentiles(run)}")
    print(f"1 connection, three suggestions: {percentiles(alone)}")
    print("resident MB after", ", ".join(f"{n}: {mb:.1f}" for n, mb in run.resident_mb.items()))
    work, check = f"Serving {len(links)} connections", f"{run.errors} errors in {count:,} requests"
    Row(work, "replies/s", rate, "the library alone", own_rate, check, not run.errors).report()
    median = 1e3 * statistics.median(alone.latencies)
    Row("A warm request for three suggestions over HTTP, median", "ms", median).report()
    return 1 if run.errors or alone.errors else 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("logs", type=Path, help="chat JSON Lines; each dialog becomes a request")
    parser.add_argument("--connections", type=int, default=64)
    parser.add_argument("--requests", type=int, default=100_000)
    parser.add_argument("--seconds", type=float, default=12)
    parser.add_argument("--threads", default=str(len(os.sched_getaffinity(0))))
    parser.add_argument("--quick", action="store_true", help="a moment only, to try the script")
    options = parser.parse_args()
    if options.quick:
        options.seconds = 1

    timing = [BUILD / "bench" / "bench_reply_rate", options.model, options.logs, options.threads]
    library = json.loads(subprocess.check_output([*timing, str(min(options.seconds / 4, 10))]))
    serve: list[str | Path] = [BUILD / "riposte", "serve", "-m", options.model]
    serve += ["--threads", options.threads, "--port", "0"]
    with subprocess.Popen(serve, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr
            line = server.stderr.readline()
            if " at http://" not in line:
                sys.exit(line)
            return measure(options, server.pid, int(line.rstrip("/\n").rsplit(":", 1)[1]), library)
        finally:
            server.terminate()


if __name__ == "__main__":
    sys.exit(main())
