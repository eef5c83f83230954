"""A pytest plugin that writes what each chain of `eventsourcing.dcb.gwt` was given to `$RECORDING`, one a line."""

import dataclasses
import inspect
import json
import os
from decimal import Decimal
from enum import Enum

import pytest
from eventsourcing.dcb import gwt
from eventsourcing.domain import Perspective
from pydantic import BaseModel


def plain(value):
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, Decimal):
        return float(value)
    if isinstance(value, BaseModel) or dataclasses.is_dataclass(value):
        return vars(value)
    return value.isoformat() if hasattr(value, "isoformat") else str(value)


def step(name, data):
    """As it is now, whatever changes later."""
    return [name, json.loads(json.dumps(data, default=plain))]


def events(tagged):
    return [step(type(one.decision).__name__, one.decision) for one in tagged]


def command(slice_):
    arguments, named = slice_.made_with
    bound = inspect.signature(slice_.__init__).bind(*arguments, **named)
    bound.apply_defaults()
    return step(type(slice_).__name__, bound.arguments)


@pytest.fixture(autouse=True)
def recording(request, monkeypatch):
    chains = []
    make, run, check = Perspective.__new__, gwt.When.__init__, gwt.When.then

    def recording_make(cls, *arguments, **named):
        slice_ = make(cls)
        slice_.made_with = arguments, named
        return slice_

    def recording_run(self, given_events, slice_):
        self.chain = {"test": request.function.__name__, "given": events(given_events), "when": [command(slice_)]}
        chains.append(self.chain)
        try:
            run(self, given_events, slice_)
        except Exception as error:
            self.chain["error"] = [type(error).__name__, str(error)]
            raise
        self.chain["state"] = step("", vars(slice_))[1]

    def recording_check(self, *expected):
        self.chain["then"] = events(expected)
        return check(self, *expected)

    monkeypatch.setattr(Perspective, "__new__", recording_make)
    monkeypatch.setattr(gwt.When, "__init__", recording_run)
    monkeypatch.setattr(gwt.When, "then", recording_check)
    yield
    with open(os.environ["RECORDING"], "a") as file:
        file.writelines(json.dumps(chain) + "\n" for chain in chains)
