"""A program that edits and saves a project for ever, saying what it has done, until it is killed."""

import itertools
import queue
import sys
from pathlib import Path

from workbench.session import Session
from workbench.storage import sitting
from workbench.storage.project_file import load_project

if __name__ == "__main__":
    sitting.CATCH_UP = 60  # The result must not depend on how busy the machine is.
    path, posted = Path(sys.argv[1]), queue.SimpleQueue()
    session = Session(posted.put)
    session.begin(load_project(path, session.store))
    for seed in itertools.count(session.project.experiment.seed + 1):
        session.set_experiment(session.project.experiment.but(seed=seed))
        print("edited", seed, flush=True)
        if not any(job.lane == "disk" for job in session.pool.jobs):
            session.save(path, lambda seed=seed: print("saved", seed, flush=True))
        while not posted.empty():
            posted.get()()
