"""`index.html`: one file that needs nothing else."""

import gzip
import json
from base64 import b64encode
from hashlib import sha256
from pathlib import Path

import orjson
from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from slicedrift.core.rules import RULES
from slicedrift.core.text import count
from slicedrift.reports.nightly.board import STATUSES, Card, board_rows, cards
from slicedrift.reports.nightly.chart import chart
from slicedrift.reports.nightly.details import SliceDetails
from slicedrift.reports.nightly.nightly_report import MOVED, NightlyReport
from slicedrift.reports.nightly.shares import designed, tested
from slicedrift.reports.nightly.source_links import SourceLinks
from slicedrift.reports.nightly.step_sources import StepSources
from slicedrift.reports.wording import about, folded, place, printable, tally

_PAGE = Path(__file__).with_name("page")


def as_html(report: NightlyReport, source_url: str | None) -> bytes:
    template, style, script = ((_PAGE / name).read_text("utf-8") for name in ("page.html", "page.css", "page.js"))
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, finalize=_as_text, trim_blocks=True, lstrip_blocks=True
    )
    analysis = report.analysis
    all_cards = cards(report)
    links = SourceLinks(source_url, analysis, report.timeline.head)
    on_cards = {(card.result.project, card.result.id): card for card in all_cards}
    found_rules = {finding.rule for finding in analysis.findings}
    page = environment.from_string(template).render(
        report=report,
        rows=board_rows(all_cards),
        card_of=lambda finding: on_cards.get((finding.project, finding.slice_id)),
        moved=MOVED,
        statuses=STATUSES,
        rules=[name for name in RULES if name in found_rules],
        chart=chart(report.timeline.days),
        details=_packed(report, all_cards, links),
        style=Markup(style),
        script=Markup(script),
        style_hash=_hash(style),
        script_hash=_hash(script),
        **{function.__name__: function for function in (about, count, designed, folded, place, tally, tested)},
    )
    return page.encode()


def _as_text(value: object) -> object:
    if type(value) is str and not value.isprintable():  # markup is of a subclass, and stays as it is
        return printable(value)
    return value


def _hash(source: str) -> str:
    """The page's policy lets only its own script and style run, whatever its data may hold."""
    return b64encode(sha256(source.encode()).digest()).decode()


def _packed(report: NightlyReport, all_cards: list[Card], links: SourceLinks) -> Markup:
    """Every value of every test is in here. Packed, that is small, and it cannot be taken for markup."""
    sources = {project: StepSources(source) for project, source in report.sources.items() if source}
    document = [SliceDetails(report, card, links, sources.get(card.result.project)).as_json() for card in all_cards]
    try:
        text = orjson.dumps(document)
    except orjson.JSONEncodeError:  # a lone surrogate
        text = json.dumps(document).encode()
    return Markup(b64encode(gzip.compress(text, 3, mtime=0)).decode())
