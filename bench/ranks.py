#!/usr/bin/env python3
"""Times two MPI ranks of one thread against one, for the LSTM's two recipes.

With --network, which needs root, the ranks instead train an epoch over TCP between two network
namespaces, and the bytes that cross are counted.
"""

import argparse
import json
import math
import os
import re
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from rows import Row

RECIPES = {"paper": "LSTM, paper's recipe", "best": "LSTM, default recipe"}
MPIRUN = ["mpirun", "--allow-run-as-root", "-n", "2"]
NETWORK, ADDRESSES = "198.18.0.0/24", ["198.18.0.1", "198.18.0.2"]
HOSTS = [f"riposte{os.getpid()}-{address}" for address in ADDRESSES]


def training(args: argparse.Namespace, recipe: str, model: Path) -> list[str]:
    logs = [args.data / "train.txt.gz", "--dev", args.data / "dev.txt", "--pretokenized"]
    options = ["--system=lstm", f"--recipe={recipe}", f"--batch={args.batch}", "--threads=1"]
    return list(map(str, [args.program, "train", *logs, *options, "--epochs=1", "-o", model]))


def first_speed(command: list[str]) -> float:
    """The program reports after half a minute, or at the end of the epoch if that is sooner."""
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as job:
        for line in job.stderr or ():
            if found := re.search(r"(\d+) words/s", line):
                job.terminate()
                job.communicate()
                return float(found[1])
    raise SystemExit(f"{command} reported no speed")


def ip(*words: str) -> str:
    return subprocess.check_output(["ip", *words], text=True)


@contextmanager
def two_hosts(folder: Path) -> Iterator[list[str]]:
    """Gives the mpirun that starts a rank in each."""
    with ExitStack() as cleanup:
        for host in HOSTS:
            ip("netns", "add", host)
            cleanup.callback(ip, "netns", "delete", host)
        other_end = ["peer", "name", "wire", "netns", HOSTS[1]]
        ip("-n", HOSTS[0], "link", "add", "wire", "type", "veth", *other_end)
        for host, address in zip(HOSTS, ADDRESSES, strict=True):
            ip("-n", host, "address", "add", f"{address}/24", "dev", "wire")
            for link in ("lo", "wire"):
                ip("-n", host, "link", "set", link, "up")
        agent = folder / "enter"
        agent.write_text(
            f"#!/bin/sh\nshift\nexec ip netns exec {HOSTS[1]} "
            'unshare --uts sh -c "hostname second; $*"\n'
        )
        agent.chmod(0o755)
        settings = {"plm_rsh_agent": str(agent), "pml": "ob1", "btl": "tcp,self"}
        settings |= {"btl_tcp_if_include": NETWORK, "oob_tcp_if_include": NETWORK}
        flags = [word for setting in settings.items() for word in ("--mca", *setting)]
        hosts = ["--host", ",".join(ADDRESSES), "--bind-to", "none"]
        yield ["ip", "netns", "exec", HOSTS[0], *MPIRUN, *hosts, *flags]


def cross_network(args: argparse.Namespace, recipe: str, folder: Path) -> None:
    model = folder / "model"
    with two_hosts(folder) as mpirun:
        epoch = json.loads(
            subprocess.check_output([*mpirun, *training(args, recipe, model), "--json"])
        )
        link = json.loads(ip("-n", HOSTS[0], "-json", "-stats", "link", "show", "wire"))[0]
    facts = json.loads(subprocess.check_output([args.program, "inspect", "--json", model]))
    steps = math.ceil(facts["train_turns"] / args.batch)
    check = f"dev perplexity {epoch['dev_perplexity']:.2f}, {epoch['words_per_s']:.0f} words/s"
    sent = link["stats64"]["tx"]["bytes"] / steps / 1e6
    Row(f"{RECIPES[recipe]}: what a rank sends in a step", "MB", sent, check=check).report()


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("data", type=Path, help="a folder with train.txt.gz and dev.txt")
    cli.add_argument("--program", type=Path, default=Path(__file__).parents[1] / "build/riposte")
    cli.add_argument("--recipes", nargs="+", choices=RECIPES, default=list(RECIPES))
    cli.add_argument("--batch", type=int, default=64)
    cli.add_argument("--network", action="store_true")
    args = cli.parse_args()
    args.data, args.program = args.data.resolve(), args.program.resolve()
    with tempfile.TemporaryDirectory() as folder:
        for recipe in args.recipes:
            if args.network:
                cross_network(args, recipe, Path(folder))
                continue
            command = training(args, recipe, Path(folder) / "model")
            two, one = first_speed(MPIRUN + command), first_speed(command)
            Row(f"{RECIPES[recipe]}, two MPI ranks", "words/s", two, "one rank", one).report()


if __name__ == "__main__":
    main()
