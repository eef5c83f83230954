"""Tokens and cost, of this run and of this month."""

import json
import math
from datetime import UTC, datetime
from pathlib import Path

from slicedrift.core.errors import UsageError
from slicedrift.core.text import count
from slicedrift.llm.endpoint import Endpoint

_TOKENS_AROUND_A_PROMPT = 50


class Ledger:
    """Counts this run's calls, logs each of them in a file, and holds both against the budgets."""

    def __init__(self, file: Path, endpoint: Endpoint) -> None:
        self._file = file
        self._endpoint = endpoint
        self.calls = self.cached = self.tokens_in = self.tokens_out = 0
        self._longest_reply = endpoint.max_tokens
        """In tokens. It grows where an endpoint does not hold its reasoning to the limit."""

    @property
    def cost(self) -> float:
        return self._endpoint.cost(self.tokens_in, self.tokens_out)

    def add(self, tokens_in: int, tokens_out: int) -> None:
        self.calls += 1
        self.tokens_in += tokens_in
        self.tokens_out += tokens_out
        self._longest_reply = max(self._longest_reply, tokens_out)
        entry = {
            "time": datetime.now(UTC).isoformat(timespec="seconds"),
            "model": self._endpoint.model,
            "tokens_in": tokens_in,
            "tokens_out": tokens_out,
            "cost": self._endpoint.cost(tokens_in, tokens_out),
        }
        with self._file.open("a", encoding="utf-8") as file:
            file.write(json.dumps(entry) + "\n")

    def this_month(self) -> float:
        if not self._file.exists():
            return 0.0
        month = datetime.now(UTC).strftime("%Y-%m")
        spent = 0.0
        for number, line in enumerate(self._file.read_bytes().splitlines(), 1):
            spent += _cost_in(month, line)
            if math.isnan(spent):
                raise UsageError(
                    f"{self._file}:{number} is damaged, so the month's cost is not known: mend or delete that line"
                )
        return spent

    def why_not(self, prompt: str) -> str | None:
        """Why the prompt may not be sent: its dearest reply could pass a budget. No token is shorter than a byte."""
        endpoint = self._endpoint
        dearest = endpoint.cost(len(prompt.encode()) + _TOKENS_AROUND_A_PROMPT, self._longest_reply)
        over_the_month = None
        if endpoint.month_budget is not None:
            over_the_month = _overrun("month-budget", endpoint.month_budget, self.this_month(), dearest)
        return _overrun("run-budget", endpoint.run_budget, self.cost, dearest) or over_the_month

    def __str__(self) -> str:
        cost = f"cost {self.cost:.4f}" if self._endpoint.prices else "cost unknown, as no prices are set"
        calls = f"{count(self.calls, 'call')}, {self.cached} from the cache"
        model = f"Model {self._endpoint.model} at {self._endpoint.host}"
        return f"{model}: {calls}; {self.tokens_in:,} tokens in, {self.tokens_out:,} out; {cost}."


def _cost_in(month: str, line: bytes) -> float:
    """The cost that a line of the log adds to a month. NaN where the line is damaged."""
    if not line.strip():
        return 0
    try:
        entry = json.loads(line)
        if entry and entry["time"].startswith(month):
            return float(entry["cost"])
    except (ValueError, LookupError, TypeError, AttributeError):
        return math.nan
    return 0


def _overrun(name: str, budget: float | None, spent: float, dearest: float) -> str | None:
    if budget is not None and spent + dearest > budget:
        return f"the {name} of {budget:g} could be passed: {spent:.4f} is spent, and a call may cost {dearest:.4f}"
    return None
