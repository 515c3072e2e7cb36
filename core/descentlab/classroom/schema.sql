-- Version 1. A secret is kept only as its SHA-256 hash, so this file opens no board.
CREATE TABLE IF NOT EXISTS classes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    code TEXT NOT NULL UNIQUE,
    key_hash TEXT NOT NULL UNIQUE,
    used REAL NOT NULL,                   -- seconds since 1970
    joinable INTEGER NOT NULL DEFAULT 1,
    activity INTEGER,                     -- the one that the class was last sent to
    sendings INTEGER NOT NULL DEFAULT 0,  -- how often the class has been sent somewhere
    orders INTEGER NOT NULL DEFAULT 0,    -- goes up with each change by the teacher
    changes INTEGER NOT NULL DEFAULT 0    -- goes up with each change by anyone
);
CREATE TABLE IF NOT EXISTS activities (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    class INTEGER NOT NULL REFERENCES classes ON DELETE CASCADE,
    page TEXT NOT NULL,
    query TEXT NOT NULL,
    title TEXT NOT NULL,
    revealed INTEGER NOT NULL DEFAULT 0,
    ranked INTEGER NOT NULL DEFAULT 0,
    UNIQUE (class, page, query)
);
CREATE TABLE IF NOT EXISTS students (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    class INTEGER NOT NULL REFERENCES classes ON DELETE CASCADE,
    token_hash TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    seen REAL NOT NULL
);
CREATE INDEX IF NOT EXISTS students_by_class ON students (class);
CREATE TABLE IF NOT EXISTS predictions (
    activity INTEGER NOT NULL REFERENCES activities ON DELETE CASCADE,
    student INTEGER NOT NULL REFERENCES students ON DELETE CASCADE,
    choice INTEGER NOT NULL,              -- a position, from 1
    PRIMARY KEY (activity, student)
);
CREATE TABLE IF NOT EXISTS attempts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    activity INTEGER NOT NULL REFERENCES activities ON DELETE CASCADE,
    student INTEGER NOT NULL REFERENCES students ON DELETE CASCADE,
    settings TEXT NOT NULL,               -- JSON: where the run differs from the activity's own
    score REAL,                           -- NULL if the run diverged
    met INTEGER NOT NULL,
    UNIQUE (activity, student, settings)
);
