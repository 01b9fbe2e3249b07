"""A real Dask scheduler and two worker processes, on loopback."""

import subprocess
import sys

from distributed import LocalCluster

from locdb.exports import export, flat_row
from predictors.pipeline import Predictor
from tests.processes import wait_for

# A worker that dies in the middle of its first shard.
DOOMED = """
import os, signal
from predictors.pipeline import Predictor
Predictor.predict = lambda *_: os.kill(os.getpid(), signal.SIGKILL)
"""
WORKER = """
import asyncio, sys, distributed
async def work():
    async with distributed.Worker(sys.argv[1], host="127.0.0.1", nthreads=1, dashboard=False) as worker:
        await worker.finished()
asyncio.run(work())
"""


def test_a_killed_worker_loses_nothing_and_the_output_is_the_local_one(
    new_installation, fasta, proteins, small_reference, cache
):
    path, local = fasta(proteins), new_installation()
    options = ("--method=go-aa", "--format=jsonl")
    pairs = Predictor("go-aa", small_reference, cache=cache).predict(proteins)
    expected = b"".join(export("jsonl", [flat_row(*pair) for pair in pairs])).decode()
    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None, protocol="tcp") as cluster:
        address = cluster.scheduler_address
        workers = [
            subprocess.Popen([sys.executable, "-c", start + WORKER, address], env=local.environment)
            for start in (DOOMED, "")
        ]
        try:
            wait_for(lambda: len(cluster.scheduler.workers) == 2)
            # With no cache of its own, and no MMseqs2, this machine cannot have done the work.
            remote = new_installation(cache=None).having(PATH="/nowhere")
            assert remote.run("predict", path, *options, "--scheduler", address) == expected
            assert workers[0].wait() == -9
            output = new_installation(cache=None).run("build", path, options[0], "--scheduler", address)
            assert "with 9 proteins" in output
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()
    assert all(Predictor("go-aa", small_reference, cache=remote.home / "cache").recall(proteins))
