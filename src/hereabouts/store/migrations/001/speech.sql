-- What is said in videos.
CREATE TABLE line (
    id INTEGER PRIMARY KEY,
    content_id INTEGER NOT NULL REFERENCES content ON DELETE CASCADE,
    -- Set for a subtitle file's lines: they belong to the copy that it lies beside, and are as private as that is.
    file_id INTEGER REFERENCES file ON DELETE CASCADE,
    track INTEGER NOT NULL,
    language TEXT NOT NULL,
    start_s REAL NOT NULL,
    end_s REAL NOT NULL,
    text TEXT NOT NULL
);
CREATE INDEX line_by_time ON line (content_id, start_s);
CREATE INDEX line_by_file ON line (file_id) WHERE file_id IS NOT NULL;

-- The rowid is the line's. Words are split and folded before they get here.
CREATE VIRTUAL TABLE line_words USING fts5 (words, tokenize = 'porter ascii', columnsize = 0);

CREATE TRIGGER line_removed AFTER DELETE ON line BEGIN
    DELETE FROM line_words WHERE rowid = old.id;
END;
