-- The shots of a video, by content. They follow each other from 0, and each has a thumbnail and an embedding with
-- the same start. Until the last is here, one further moment stands for the rest of the video.
CREATE TABLE shot (
    content_id INTEGER NOT NULL REFERENCES content ON DELETE CASCADE,
    start_s REAL NOT NULL,
    end_s REAL NOT NULL,
    is_last INTEGER NOT NULL,
    boundary TEXT NOT NULL,
    camera INTEGER NOT NULL,  -- Its place in core.motion.CAMERA_MOVES, or -1.
    motion BLOB NOT NULL,  -- Little-endian float32 (2, 10).
    UNIQUE (content_id, start_s)
);

CREATE TABLE motion_icon (
    content_id INTEGER NOT NULL,
    start_s REAL NOT NULL,
    webp BLOB NOT NULL,
    UNIQUE (content_id, start_s),
    FOREIGN KEY (content_id, start_s) REFERENCES shot (content_id, start_s) ON DELETE CASCADE
);

CREATE TRIGGER shot_added AFTER INSERT ON shot BEGIN
    INSERT INTO change (moment_id) SELECT id FROM moment WHERE content_id = new.content_id AND start_s = new.start_s;
    UPDATE file SET state = 'stale' WHERE content_id = new.content_id AND state = 'settled';
END;

CREATE TRIGGER shot_removed AFTER DELETE ON shot BEGIN
    INSERT INTO change (moment_id) SELECT id FROM moment WHERE content_id = old.content_id AND start_s = old.start_s;
END;
