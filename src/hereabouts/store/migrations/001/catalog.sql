-- Files, their content and the moments they show. All of it can be rebuilt from the media folders.
-- Paths and names are BLOBs in the file system's encoding, because they need not be valid UTF-8.

-- What somebody added: a folder, or a single file. The nearest one above a file decides who may see it.
CREATE TABLE folder (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    path BLOB NOT NULL UNIQUE,
    owner TEXT NOT NULL,
    private INTEGER NOT NULL,
    clock_offset_s REAL NOT NULL DEFAULT 0
);

CREATE TABLE directory (
    id INTEGER PRIMARY KEY,
    path BLOB NOT NULL UNIQUE,
    inode TEXT,  -- With `mounted`, this tells an unplugged drive from a directory that was emptied.
    mounted INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE content (
    id INTEGER PRIMARY KEY,
    hash BLOB NOT NULL UNIQUE,
    fresh INTEGER NOT NULL DEFAULT 0,  -- First seen in a run that is not over, so it may be another content's edit.
    problem TEXT  -- Why its pixels could not be decoded.
);
CREATE INDEX content_undecodable ON content (id) WHERE problem IS NOT NULL;
CREATE INDEX content_fresh ON content (id) WHERE fresh;

-- Content that a file has let go of. It is kept to the end of the run, in case the file was only moved.
CREATE TABLE released (content_id INTEGER PRIMARY KEY);

CREATE TABLE file (
    id INTEGER PRIMARY KEY,
    directory_id INTEGER NOT NULL REFERENCES directory,
    name BLOB NOT NULL,
    folder_id INTEGER NOT NULL REFERENCES folder,
    kind TEXT NOT NULL,
    stamp TEXT NOT NULL,  -- Sizes and times of the file and its sidecars. Another stamp means: read it again.
    content_id INTEGER REFERENCES content,
    former_hash BLOB,  -- What the file held before an edit, until its moment's id has been handed on.
    former_reading TEXT,  -- What it said then, which tells an edit from another picture saved over it.
    problem TEXT,  -- Why it could not be read.
    camera TEXT NOT NULL DEFAULT '',
    clock_s REAL,  -- Roughly when it was taken, or when a track begins.
    until_s REAL,  -- When a track ends.
    main_id INTEGER REFERENCES file ON DELETE SET NULL,  -- The still of a Live Photo's movie; the JPEG of a RAW.
    -- 'read': new to its neighbours; 'stale': its moment must be worked out again; 'settled'.
    state TEXT NOT NULL DEFAULT 'read',
    UNIQUE (directory_id, name)
);
CREATE INDEX file_by_folder ON file (folder_id, kind);
CREATE INDEX file_by_content ON file (content_id);
CREATE INDEX file_by_camera ON file (camera, state, clock_s) WHERE camera != '';
CREATE INDEX file_by_clock ON file (clock_s);
CREATE INDEX file_by_main ON file (main_id) WHERE main_id IS NOT NULL;
CREATE INDEX file_read ON file (directory_id) WHERE state = 'read';
CREATE INDEX file_stale ON file (id) WHERE state = 'stale';
CREATE INDEX file_edited ON file (id) WHERE former_hash IS NOT NULL;
CREATE INDEX file_unreadable ON file (id) WHERE problem IS NOT NULL;
CREATE INDEX file_guides ON file (kind) WHERE kind IN ('track', 'table');

CREATE TRIGGER file_removed AFTER DELETE ON file WHEN old.content_id IS NOT NULL BEGIN
    INSERT INTO released SELECT old.content_id WHERE old.content_id NOT IN released;
END;

CREATE TRIGGER file_edited_in_place AFTER UPDATE OF content_id ON file
WHEN old.content_id IS NOT NULL AND old.content_id IS NOT new.content_id BEGIN
    INSERT INTO released SELECT old.content_id WHERE old.content_id NOT IN released;
END;

-- All that a file says, as JSON: a picture's claims, a track's points, a table's rows.
CREATE TABLE reading (
    file_id INTEGER PRIMARY KEY REFERENCES file ON DELETE CASCADE,
    json TEXT NOT NULL
);

-- The row of a position table that speaks of a file or, if it is ambiguous, may do so.
CREATE TABLE table_row (
    file_id INTEGER NOT NULL REFERENCES file ON DELETE CASCADE,
    table_id INTEGER NOT NULL REFERENCES file ON DELETE CASCADE,
    json TEXT NOT NULL,
    PRIMARY KEY (file_id, table_id)
) WITHOUT ROWID;
CREATE INDEX table_row_by_table ON table_row (table_id);

-- Each copy of a picture has its own row, since copies may differ in sidecars and in who may see them.
-- They share a `key`, which is the public id, and a snapshot shows one of them.
CREATE TABLE moment (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key INTEGER NOT NULL,
    file_id INTEGER NOT NULL REFERENCES file ON DELETE CASCADE,
    content_id INTEGER NOT NULL REFERENCES content,
    folder_id INTEGER NOT NULL REFERENCES folder,
    kind TEXT NOT NULL,
    start_s REAL NOT NULL DEFAULT 0,
    end_s REAL,
    local_s REAL,
    span_s INTEGER NOT NULL,
    utc_offset_s INTEGER,
    lat REAL,
    lon REAL,
    accuracy_m REAL,
    heading_deg REAL,
    fov_deg REAL,
    region INTEGER NOT NULL,
    country INTEGER NOT NULL,
    details TEXT NOT NULL,  -- JSON: size, camera, caption, keywords, people, and the source of each fact.
    UNIQUE (file_id, start_s)
);
CREATE INDEX moment_by_key ON moment (key);
CREATE INDEX moment_by_content ON moment (content_id, start_s);
CREATE INDEX moment_by_folder ON moment (folder_id);

-- The rowid is the moment's. Words are split and folded before they get here.
CREATE VIRTUAL TABLE words USING fts5 (person, tags, folder, file, tokenize = 'ascii', columnsize = 0);

-- Names that a question may use, with the folder that decides who may learn of them.
CREATE TABLE name (
    field TEXT NOT NULL,
    folder_id INTEGER NOT NULL,
    name TEXT NOT NULL,
    moment_id INTEGER NOT NULL REFERENCES moment ON DELETE CASCADE,
    PRIMARY KEY (field, folder_id, name, moment_id)
) WITHOUT ROWID;
CREATE INDEX name_by_moment ON name (moment_id);

-- A stored vector is centre + step * spread * codes.
CREATE TABLE model (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    centre BLOB NOT NULL,
    spread BLOB NOT NULL
);

CREATE TABLE embedding (
    id INTEGER PRIMARY KEY AUTOINCREMENT,  -- Also its slot in the vector file, so never used twice.
    content_id INTEGER NOT NULL REFERENCES content ON DELETE CASCADE,
    start_s REAL NOT NULL DEFAULT 0,
    model_id INTEGER NOT NULL REFERENCES model,
    step REAL NOT NULL,
    checksum INTEGER NOT NULL,
    codes BLOB NOT NULL,
    UNIQUE (content_id, start_s, model_id)
);

CREATE TABLE thumbnail (
    content_id INTEGER NOT NULL REFERENCES content ON DELETE CASCADE,
    start_s REAL NOT NULL DEFAULT 0,
    jpeg BLOB NOT NULL,
    UNIQUE (content_id, start_s)
);

-- The id that edited content took over from the content it replaced. No file says this, so it is backed up.
CREATE TABLE made_inheritance (
    hash BLOB PRIMARY KEY,
    key INTEGER NOT NULL
) WITHOUT ROWID;

-- The column file that the catalog vouches for, and the moments that have changed since it was written.
CREATE TABLE column_file (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    name TEXT NOT NULL,
    model TEXT NOT NULL,
    size INTEGER NOT NULL,
    checksum INTEGER NOT NULL
);

CREATE TABLE change (
    revision INTEGER PRIMARY KEY AUTOINCREMENT,
    moment_id INTEGER NOT NULL
);

-- A moment's first copy changes too, for it is no longer alone. Any further ones know that already.
CREATE TRIGGER moment_added AFTER INSERT ON moment BEGIN
    INSERT INTO change (moment_id)
    SELECT new.id UNION ALL SELECT * FROM (SELECT id FROM moment WHERE key = new.key AND id != new.id LIMIT 1);
END;

CREATE TRIGGER moment_changed AFTER UPDATE ON moment BEGIN
    INSERT INTO change (moment_id)
    SELECT new.id UNION ALL SELECT * FROM (SELECT id FROM moment WHERE key = new.key AND id != new.id LIMIT 1);
END;

CREATE TRIGGER moment_removed AFTER DELETE ON moment BEGIN
    INSERT INTO change (moment_id) VALUES (old.id);
    DELETE FROM words WHERE rowid = old.id;
END;

CREATE TRIGGER embedding_added AFTER INSERT ON embedding BEGIN
    INSERT INTO change (moment_id) SELECT id FROM moment WHERE content_id = new.content_id AND start_s = new.start_s;
END;

CREATE TRIGGER embedding_removed AFTER DELETE ON embedding BEGIN
    INSERT INTO change (moment_id) SELECT id FROM moment WHERE content_id = old.content_id AND start_s = old.start_s;
END;

CREATE TRIGGER decoding_tried AFTER UPDATE OF problem ON content BEGIN
    INSERT INTO change (moment_id) SELECT id FROM moment WHERE content_id = new.id;
END;

CREATE TRIGGER visibility_changed AFTER UPDATE OF owner, private ON folder BEGIN
    INSERT INTO change (moment_id) VALUES (0);
END;
