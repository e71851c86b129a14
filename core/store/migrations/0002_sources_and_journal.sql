-- `source` is the number of the import that brought the message, or empty. The rest is its fingerprint.
ALTER TABLE seen ADD COLUMN source TEXT NOT NULL DEFAULT '';
ALTER TABLE seen ADD COLUMN time REAL NOT NULL DEFAULT 0;
ALTER TABLE seen ADD COLUMN text INTEGER;
ALTER TABLE seen ADD COLUMN member INTEGER NOT NULL DEFAULT 0;
ALTER TABLE seen ADD COLUMN sender INTEGER NOT NULL DEFAULT 0;
CREATE INDEX seen_by_time ON seen (group_id, time);

CREATE TABLE imports (group_id TEXT NOT NULL, id TEXT NOT NULL, doc TEXT NOT NULL, PRIMARY KEY (group_id, id));
CREATE TABLE import_changes (group_id TEXT NOT NULL, id TEXT NOT NULL, time REAL NOT NULL, doc TEXT NOT NULL, PRIMARY KEY (group_id, id));
CREATE TABLE erased_pairs (group_id TEXT NOT NULL, id TEXT NOT NULL, doc TEXT NOT NULL, PRIMARY KEY (group_id, id));
CREATE TABLE erasures (group_id TEXT NOT NULL, id TEXT NOT NULL, doc TEXT NOT NULL, PRIMARY KEY (group_id, id));

-- `id` is the digest of `source`. A deleted picture's id waits in `dropped_pictures` until the backups have lost it too.
CREATE TABLE pictures (group_id TEXT NOT NULL, source TEXT NOT NULL, id TEXT NOT NULL, data BLOB NOT NULL, PRIMARY KEY (group_id, source));
CREATE INDEX pictures_by_id ON pictures (id);
CREATE TABLE dropped_pictures (id TEXT PRIMARY KEY);
CREATE TRIGGER picture_dropped AFTER DELETE ON pictures BEGIN INSERT OR IGNORE INTO dropped_pictures VALUES (old.id); END;
CREATE INDEX entries_with_pictures ON entries (group_id) WHERE instr(doc, '"kind":"photo"');
CREATE INDEX undo_with_pictures ON undo (group_id) WHERE instr(doc, '"kind":"photo"');
CREATE INDEX import_changes_with_pictures ON import_changes (group_id) WHERE instr(doc, '"kind":"photo"');

-- The ids, by table, that each of a group's latest revisions wrote, so that another process rereads only those.
CREATE TABLE journal (group_id TEXT NOT NULL, revision INTEGER NOT NULL, doc TEXT NOT NULL, PRIMARY KEY (group_id, revision));

-- `stored` is when retention starts. An event that is set `aside` has failed by itself.
ALTER TABLE inbox ADD COLUMN stored REAL NOT NULL DEFAULT 0;
ALTER TABLE inbox ADD COLUMN aside INTEGER NOT NULL DEFAULT 0;
UPDATE inbox SET stored = coalesce(strftime('%s', json_extract(doc, '$.time')), 0) WHERE json_valid(doc);
UPDATE turns SET stored = time WHERE lane LIKE 'chat:%' AND time < stored;
CREATE INDEX turns_by_age ON turns (stored);

-- Those who have opened a private chat with the bot, by a digest of their id.
CREATE TABLE subscribers (id TEXT PRIMARY KEY, since REAL NOT NULL, language TEXT NOT NULL, stopped INTEGER NOT NULL);
-- The platforms that are down, once the admins have been told.
CREATE TABLE outages (platform TEXT PRIMARY KEY);

-- How many requests went to the LLM on each day.
CREATE TABLE llm_requests (day TEXT PRIMARY KEY, count INTEGER NOT NULL);

-- The rows are made again, since `key_version` has changed.
ALTER TABLE wording_keys DROP COLUMN words;
ALTER TABLE wording_keys RENAME COLUMN text TO terms;
