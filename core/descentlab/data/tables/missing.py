"""The ways people and programs write that a value is missing."""

_SPREADSHEET_ERRORS = ("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!", "#NV")

MISSING = frozenset(
    {"", "?", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>", "NaT", "\\N"}
    | set(_SPREADSHEET_ERRORS)
)

# Among labels, "None" and "-" are answers like any other. Among numbers they cannot be.
MISSING_NUMBER = MISSING | {
    spelling
    for word in ("na", "n.a.", "nan", "none", "null", "nil", "missing", "unknown", "n/d", "n.d.")
    for spelling in (word, word.upper(), word.capitalize())
} | {"-", "--", "---", "–", "—", ".", "..", "...", "…", "??", "-nan"}  # fmt: skip
