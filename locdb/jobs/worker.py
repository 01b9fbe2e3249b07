"""The worker: a lane for quick jobs, a lane for the others, and the chores."""

import logging
import os
import random
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from django.db import InterfaceError, OperationalError, connection

from loaders.errors import LocdbError
from loaders.records import ProteinRecord
from locdb import predicting
from locdb.jobs import mail, signals
from locdb.jobs.methods import default_method, predictor_for
from locdb.jobs.models import ACTIVE, Job
from locdb.jobs.running import take_turn
from locdb.lists.models import SavedList
from predictors.sequences import RESIDUES

PAUSE = 1  # seconds between looks at the queue when nothing announces a job
BULK_NICENESS = 10

logger = logging.getLogger(__name__)


def work(until_empty: bool = False) -> None:
    """Runs until a signal ends it. The batches under way are finished first."""
    stop = threading.Event()
    lanes = [threading.Thread(target=_lane, args=(quick, stop)) for quick in (True, False)]
    for lane in lanes:
        lane.start()

    def chores() -> None:
        if not all(lane.is_alive() for lane in lanes):
            raise LocdbError("a lane of the worker has failed; see above")
        Job.objects.purge()
        SavedList.objects.purge()
        if until_empty and not Job.objects.filter(status__in=ACTIVE).exists():
            stop.set()
        mail.send_due()
        time.sleep(0 if stop.is_set() else PAUSE)

    try:
        _repeat(chores, stop)
    finally:
        stop.set()
        for lane in lanes:
            lane.join()


def _lane(quick: bool, stop: threading.Event) -> None:
    def serve() -> None:
        signals.report_for_work()
        while not stop.is_set():
            if not take_turn(quick):
                signals.wait_for_job(PAUSE)

    try:
        if quick:
            _warm_up()
        elif sys.platform == "linux":
            # There, this is the priority of one thread and of all that it starts. So a proteome gets only the
            # time that single sequences and the site leave over.
            with suppress(PermissionError):
                os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), BULK_NICENESS)
        _repeat(serve, stop)
    finally:
        connection.close()


def _repeat(step: Callable[[], None], stop: threading.Event) -> None:
    while not stop.is_set():
        try:
            step()
        except (OperationalError, InterfaceError) as error:
            logger.warning("The worker waits for PostgreSQL: %s", str(error).strip())
            connection.close()
            stop.wait(3 * PAUSE)


def _warm_up() -> None:
    """Predicts a sequence that no cache holds, so that the first visitor does not wait for models to load."""
    if predicting.REFERENCE.exists():
        record = ProteinRecord(accession="warm-up", sequence="".join(random.choices(RESIDUES, k=50)))
        try:
            list(predictor_for(default_method()).predict([record]))
        except (LocdbError, OperationalError) as error:
            logger.warning("The worker cannot predict yet: %s", error)
