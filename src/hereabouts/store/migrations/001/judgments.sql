-- What people taught the parser.

-- A person's Correct or Wrong. These rows are the source: their habits are worked out from them.
CREATE TABLE made_judgments (
    key TEXT PRIMARY KEY,
    user TEXT NOT NULL,
    made_at TEXT NOT NULL,
    question TEXT NOT NULL COLLATE NOCASE,
    now TEXT NOT NULL,
    lat REAL,
    lon REAL,
    heading_deg REAL,
    place TEXT,  -- By name, so that it outlives the map.
    place_id TEXT,  -- Which of its namesakes, where that was clear.
    hit TEXT,
    is_right INTEGER NOT NULL
);
CREATE INDEX made_judgments_by_user ON made_judgments (user, question);

-- Each run of `train` that was kept: what it added to the weights before it, as JSON.
CREATE TABLE made_training (
    key TEXT PRIMARY KEY,
    made_at TEXT NOT NULL,
    pairs INTEGER NOT NULL,
    weights TEXT NOT NULL
);

-- Derived from a person's judgments under the weights that `basis` names.
CREATE TABLE habits (
    user TEXT PRIMARY KEY,
    basis TEXT NOT NULL,
    judgments INTEGER NOT NULL,
    weights TEXT NOT NULL,
    beams TEXT NOT NULL  -- JSON: for each judgment's key, the readings that it speaks for and against.
);
