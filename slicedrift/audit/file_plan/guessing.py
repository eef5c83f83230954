"""Which kind of input a file is. Only a clear sign counts, as a wrong plan is worse than a question."""

import re

from slicedrift.audit.file_plan.text_files import JAVASCRIPT, SHELL, TextFile

_PIPELINE_PATH = re.compile(
    r"(^|/)(\.(github|gitea|forgejo)/workflows|\.circleci|\.buildkite|\.woodpecker)/[^/]+\.ya?ml$"
    r"|(^|/)(\.gitlab-ci|\.travis|\.drone|\.woodpecker|(azure|bitbucket)-pipelines[^/]*|cloudbuild|buildspec)\.ya?ml$"
    r"|(^|/)(Jenkinsfile|pipeline\.ya?ml)$"
)
_SETTINGS_PATH = re.compile(
    r"\.(toml|ini|cfg|conf|properties|env|rules|rego|mdc)$"
    r"|(^|/)\.(env(\.[\w.]+)?|\w+rc(\.\w+)?|\w+ignore|editorconfig|gitattributes)$"
    r"|\.(config|conf)\.([cm]?[jt]s|json)$|(^|/)(config|settings|rules)/[^/]+\.(json|ya?ml)$"
    r"|(^|/)(package|config|rules|[tj]sconfig[^/]*|(app)?settings[^/]*)\.json$"
    r"|(^|/)(([^/]*[._-])?(config|settings|rules)|(application|(docker-)?compose)([.-][^/]*)?)\.ya?ml$"
    r"|(^|/)((CLAUDE|AGENTS)\.md|(\.\w+/rules/.+|rules/[^/]+)\.md)$"
)
_API_SUFFIXES = (".raml", ".wsdl")
_API_VERSION_KEYS = ("openapi", "swagger", "asyncapi")
_API_IN_YAML = re.compile(rf"""^["']?({"|".join(_API_VERSION_KEYS)})["']?: *["']?\d""", re.MULTILINE)
_API_IN_SCHEMA = re.compile(r"^(service \w+|(extend )?type (Query|Mutation)\b)", re.MULTILINE)
_API_SIGNS = {
    **dict.fromkeys((".yaml", ".yml"), _API_IN_YAML),
    **dict.fromkeys((".proto", ".graphql", ".graphqls", ".gql"), _API_IN_SCHEMA),
}

_PROSE_SUFFIXES = (".md", ".markdown", ".txt", ".rst", ".adoc")
_FENCED = re.compile(r"^ *```.*?^ *```", re.MULTILINE | re.DOTALL)
_TITLE = re.compile(r"\A(---\n(.*\n){0,20}?(name:|title:|---\n))?[\s#='\"]*(?P<title>.*)")
_BUG_TITLE = re.compile(r"(?i)\[(bug|defect)\]|(bug|defect)( report\b|[ #-]*\d| ?:)")
_FEATURE_TITLE = re.compile(r"(?i)\[feature\]|(feature|(user )?story|rfc|prd)( request\b| spec|[ #-]*\d| ?:)")
_LABEL = r"(?im)^[#=* ]{{0,8}}({})[*: ]{{0,4}}($|(?<=[:*]) )"
_REPRODUCTION = re.compile(_LABEL.format(r"(steps |how )?to reproduce|repro(duction)?( steps)?"))
_WRONG_RESULT = re.compile(_LABEL.format(r"(expected|actual|observed)( behaviou?r| results?)?|describe the bug"))
_CRITERIA = re.compile(_LABEL.format(r"acceptance criteria|user stor(y|ies)|functional requirements"))
_STORY = re.compile(r"(?im)^[>* -]{0,4}as an?\b[^.]{1,80}\bI (want|need)\b")
_SCENARIO = re.compile(r"(?m)^[>* -]{0,6}Given\b.*\n(.*\n){0,3}[>* -]{0,6}When\b.*\n(.*\n){0,3}[>* -]{0,6}Then\b")

_COMPONENT_SUFFIXES = (".vue", ".svelte", ".astro", ".razor")
_MARKUP = re.compile(r"(\breturn|=>)[\s(]{1,40}<[A-Za-z>]")
_COMPONENT = re.compile(r"^@(Component\(\{|Composable\b|customElement\()", re.MULTILINE)
_DATA_PIPELINE = re.compile(r"^(from|import) (airflow|dagster|prefect|luigi)\b", re.MULTILINE)
_USER_INTERFACE = re.compile(
    r"""from ["'](react|preact|vue|svelte|solid-js|lit|@angular/|@tanstack/react)|["']use client["']"""
    r"|\b(document\.(getElement|querySelector|createElement)|window\.(location|addEventListener)|localStorage\.)"
    r"|^import (androidx?|javafx|javax\.swing|tkinter)\b",
    re.MULTILINE,
)
_RUNS_BY_ITSELF = re.compile(r"\A#!|\bprocess\.argv\b|\bsys\.argv\b|^if __name__ ==", re.MULTILINE)
_IN_SCRIPTS = re.compile(r"(^|/)(scripts?|bin)/")
_BEHAVIOUR = {
    JAVASCRIPT: re.compile(
        r"^export (default )?(async |abstract )?(function|class|const)\b|^(module\.)?exports\b", re.M
    ),
    "Python": re.compile(r"^(async def|def|class) ", re.MULTILINE),
}
_BEHAVIOUR_ELSEWHERE = re.compile(
    r"^ {0,4}([a-z]+ ){0,4}(class|record|object|fun|func|fn|function|def|defmodule) ", re.M
)


def guessed_kind(file: TextFile) -> str | None:
    """A key of `INPUT_KINDS`, or None where it is unclear."""
    if _PIPELINE_PATH.search(file.path):
        return "pipeline"
    if _is_api_spec(file):
        return "api"
    if file.suffix == ".feature" or is_design(file):
        return "feature"
    if file.language == SHELL or (file.text.startswith("#!") and not file.suffix):
        return "script"
    if _SETTINGS_PATH.search(file.path):
        return "config"
    if file.suffix in _PROSE_SUFFIXES:
        return _kind_of_prose(file)
    return _kind_of_source(file)


def is_design(file: TextFile) -> bool:
    return file.name.lower() == "slice.json"


def _is_api_spec(file: TextFile) -> bool:
    if sign := _API_SIGNS.get(file.suffix):
        return bool(sign.search(file.text))
    document = file.json_object()
    return file.suffix in _API_SUFFIXES or any(isinstance(document.get(key), str) for key in _API_VERSION_KEYS)


def _kind_of_prose(file: TextFile) -> str | None:
    """The title decides. Without one that does, the headings must all point one way."""
    text = _FENCED.sub("", file.text)
    heading = _TITLE.match(text)
    title = heading["title"] if heading else ""
    if _BUG_TITLE.match(title) or _BUG_TITLE.match(file.name):
        return "bug"
    if _FEATURE_TITLE.match(title):
        return "feature"
    is_bug = bool(_REPRODUCTION.search(text) and _WRONG_RESULT.search(text))
    is_feature = bool(_CRITERIA.search(text) or _STORY.search(text) or _SCENARIO.search(text))
    if is_bug == is_feature:
        return None
    return "bug" if is_bug else "feature"


def _kind_of_source(file: TextFile) -> str | None:
    if file.suffix in _COMPONENT_SUFFIXES:
        return "component"
    if file.language is None:
        return None
    if _COMPONENT.search(file.text) or (file.suffix in (".tsx", ".jsx", ".js") and _MARKUP.search(file.text)):
        return "component"
    if _DATA_PIPELINE.search(file.text):
        return "pipeline"
    if _IN_SCRIPTS.search(file.path) and _RUNS_BY_ITSELF.search(file.text):
        return "script"
    if file.suffix in (".tsx", ".jsx") or _USER_INTERFACE.search(file.text) or _RUNS_BY_ITSELF.search(file.text):
        return None
    if _BEHAVIOUR.get(file.language, _BEHAVIOUR_ELSEWHERE).search(file.text):
        return "service"
    return None
