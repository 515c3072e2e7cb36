"""An experiment as a saved JSON file."""

import json
from typing import Any

from descentlab.errors import InputError
from descentlab.experiment.experiment import Experiment, parse
from descentlab.experiment.settings import MAX_DEPTH, shown, too_deep
from descentlab.experiment.version_1 import with_its_model

MAX_BYTES = 1_000_000
VERSIONS = {"experiment": 1, "lesson": 1, "result": 1}
TOO_DEEP = f"the file nests its keys or lists more than {MAX_DEPTH} deep"


def write_document(kind: str, **content: Any) -> str:
    document = {"format": f"descentlab-{kind}", "version": VERSIONS[kind], **content}
    return json.dumps(document, indent=2, ensure_ascii=False, allow_nan=False) + "\n"


def read_json(data: bytes) -> dict[str, Any]:
    if len(data) > MAX_BYTES:
        raise InputError(f"the file is larger than {MAX_BYTES // 10**6} MB")
    try:
        document = json.loads(data)
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise InputError(f"the file is not valid JSON at {where}: {error.msg}") from None
    except UnicodeDecodeError:
        raise InputError("the file is not JSON in UTF-8; save it again as UTF-8") from None
    except ValueError:
        raise InputError("the file is not JSON text") from None
    except RecursionError:
        raise InputError(TOO_DEEP) from None
    if too_deep(document):
        raise InputError(TOO_DEEP)
    if not isinstance(document, dict):
        raise InputError("the file must hold one JSON object")
    return document


def check_format(document: dict[str, Any], kind: str) -> None:
    if (found := document.get("format")) != f"descentlab-{kind}":
        raise InputError(f"format must be 'descentlab-{kind}' (got {shown(found)})")
    if (version := document.get("version")) != VERSIONS[kind]:
        raise InputError(f"this release reads version {VERSIONS[kind]} (got {shown(version)})")


def write_experiment(experiment: Experiment) -> str:
    return write_document("experiment", experiment=experiment.to_fields())


def experiment_fields(data: bytes) -> dict[str, Any]:
    """From a saved experiment, the output of `train --json`, or a bare object of fields."""
    document = read_json(data)
    if "format" in document:
        check_format(document, "experiment")
    elif "experiment" not in document:
        return document
    if not isinstance(fields := document.get("experiment"), dict):
        raise InputError("experiment must be an object of settings")
    return with_its_model(fields)


def read_experiment(data: bytes) -> Experiment:
    return parse(experiment_fields(data))
