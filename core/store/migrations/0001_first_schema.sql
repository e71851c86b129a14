-- Each `doc` is a dataclass as JSON, and the other columns repeat what queries need. Times are Unix seconds.

CREATE TABLE groups (
    id TEXT PRIMARY KEY,
    -- Raised by every commit, so that two processes never overwrite each other's work.
    revision INTEGER NOT NULL,
    last_position INTEGER NOT NULL,
    last_id INTEGER NOT NULL,
    key_version TEXT NOT NULL,
    read_token TEXT,
    admin_token TEXT,
    doc TEXT NOT NULL
);
CREATE INDEX groups_by_read_token ON groups (read_token);
CREATE INDEX groups_by_admin_token ON groups (admin_token);

-- Events that a platform has delivered and the pipeline has yet to take.
CREATE TABLE inbox (
    place INTEGER PRIMARY KEY AUTOINCREMENT,
    group_id TEXT NOT NULL,
    kind TEXT NOT NULL,
    doc TEXT NOT NULL
);
CREATE INDEX inbox_by_group ON inbox (group_id, place);

-- Ids outlive their messages, so that nothing is taken in twice.
CREATE TABLE seen (group_id TEXT NOT NULL, id TEXT NOT NULL, PRIMARY KEY (group_id, id)) WITHOUT ROWID;

CREATE TABLE turns (
    group_id TEXT NOT NULL,
    id TEXT NOT NULL,
    lane TEXT NOT NULL,
    position INTEGER NOT NULL,
    time REAL NOT NULL,
    member TEXT NOT NULL,
    sender TEXT NOT NULL,
    opening TEXT NOT NULL,
    doc TEXT NOT NULL,
    stored REAL NOT NULL DEFAULT (strftime('%s', 'now')),
    PRIMARY KEY (group_id, id)
);
CREATE INDEX turns_by_lane ON turns (group_id, lane, position);
CREATE INDEX turns_by_opening ON turns (group_id, opening);

CREATE TABLE askings (
    group_id TEXT NOT NULL,
    id TEXT NOT NULL,
    open INTEGER NOT NULL,
    doc TEXT NOT NULL,
    PRIMARY KEY (group_id, id)
);
CREATE INDEX open_askings ON askings (group_id) WHERE open;

CREATE TABLE entries (
    group_id TEXT NOT NULL,
    id TEXT NOT NULL,
    published INTEGER NOT NULL,
    in_review INTEGER NOT NULL,
    doc TEXT NOT NULL,
    PRIMARY KEY (group_id, id)
);

-- Derived from the entries' wordings by the matcher that `groups.key_version` names. `id` is the entry's.
CREATE TABLE wording_keys (
    group_id TEXT NOT NULL,
    id TEXT NOT NULL,
    wording TEXT NOT NULL,
    text TEXT NOT NULL,
    words TEXT NOT NULL,
    vector BLOB NOT NULL
);
CREATE INDEX wording_keys_by_entry ON wording_keys (group_id, id);

CREATE TABLE replies (group_id TEXT NOT NULL, id TEXT NOT NULL, time REAL NOT NULL, doc TEXT NOT NULL, PRIMARY KEY (group_id, id));
CREATE TABLE undo (group_id TEXT NOT NULL, id TEXT NOT NULL, time REAL NOT NULL, doc TEXT NOT NULL, PRIMARY KEY (group_id, id));
CREATE TABLE members (group_id TEXT NOT NULL, id TEXT NOT NULL, doc TEXT NOT NULL, PRIMARY KEY (group_id, id));
CREATE TABLE weeks (group_id TEXT NOT NULL, id TEXT NOT NULL, doc TEXT NOT NULL, PRIMARY KEY (group_id, id));
