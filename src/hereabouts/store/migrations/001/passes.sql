-- How far each deep pass has come with each content. A row of another version counts as none.
CREATE TABLE pass (
    content_id INTEGER NOT NULL REFERENCES content ON DELETE CASCADE,
    name TEXT NOT NULL,
    version TEXT NOT NULL,
    resume_s REAL,  -- Where in a video to go on. NULL: there is no more to do.
    problem TEXT,  -- Why it gave up.
    PRIMARY KEY (content_id, name)
) WITHOUT ROWID;
CREATE INDEX pass_failed ON pass (name) WHERE problem IS NOT NULL;
