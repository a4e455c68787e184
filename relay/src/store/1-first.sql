CREATE TABLE relay (id BLOB NOT NULL) STRICT;

CREATE TABLE profiles (
    id TEXT PRIMARY KEY,
    key BLOB NOT NULL,
    name TEXT NOT NULL,
    card TEXT NOT NULL,
    signature BLOB NOT NULL,
    last_seen INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE rooms (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    owner BLOB NOT NULL,
    password TEXT
) STRICT;

CREATE TABLE members (
    room INTEGER NOT NULL REFERENCES rooms ON DELETE CASCADE,
    profile TEXT NOT NULL,
    PRIMARY KEY (room, profile)
) STRICT, WITHOUT ROWID;

CREATE TABLE admissions (
    room INTEGER NOT NULL REFERENCES rooms ON DELETE CASCADE,
    key BLOB NOT NULL,
    PRIMARY KEY (room, key)
) STRICT, WITHOUT ROWID;

CREATE TABLE blocks (
    room INTEGER NOT NULL REFERENCES rooms ON DELETE CASCADE,
    key BLOB NOT NULL,
    profile TEXT NOT NULL,
    PRIMARY KEY (room, key)
) STRICT, WITHOUT ROWID;

CREATE TABLE bans (profile TEXT NOT NULL, key BLOB) STRICT;

-- Ids that bans.json has named, so that a lifted ban is not imported again.
CREATE TABLE imported_bans (profile TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;

-- The index lives in memory, so a message costs one append and one delete.
CREATE TABLE mail (
    sequence INTEGER PRIMARY KEY,
    recipient TEXT NOT NULL,
    sender TEXT NOT NULL,
    sender_key BLOB NOT NULL,
    id BLOB NOT NULL,
    status INTEGER NOT NULL,
    question INTEGER NOT NULL,
    arrived INTEGER NOT NULL,
    frame BLOB NOT NULL
) STRICT;
